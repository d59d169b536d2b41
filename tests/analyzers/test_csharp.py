import pytest
from languages.resolved import edges, names, outline, problems, third_party

from driftmap.analyzers.csharp import ANALYZER


def project(items=""):
    return f"<Project><ItemGroup>{items}</ItemGroup></Project>"


SPREAD = {
    "Orders/Order.cs": "namespace Shop.Core; public record Order;",
    "Users/User.cs": "namespace Shop { namespace Core { class User { class Order {} } } }",
    "Text/Tools.cs": "namespace Shop.Core; static class Tools { static T Shout<T>(this T s) => s; }",
    "Marks/Mark.cs": "namespace Shop.Core; class AuditedAttribute {}",
}


@pytest.mark.parametrize(
    ("body", "directories"),
    [
        ("class A { Order o; } // User", {"Orders"}),
        ("[Audited] class A { string s = x.User.Shout(); }", {"Marks", "Text"}),
        ("class A {}", set()),
    ],
)
def test_a_spread_namespace_names_only_the_directories_used(body, directories):
    files = SPREAD | {"A.cs": f"using Shop.Core;\n{body}"}
    assert edges(files) == {("A.cs", directory) for directory in directories}
    assert not problems(files)


@pytest.mark.parametrize(
    ("directive", "targets"),
    [
        ("using static Shop.Core.Tools;", {"Text/Tools.cs"}),
        ("global using static global::Shop.Core.User.Order;", {"Users/User.cs"}),
        ("using O = Shop.Core.Order;", {"Orders/Order.cs"}),
        ("using L = System.Collections.Generic.List<Shop.Core.Order>;", {"Orders/Order.cs"}),
        ("using P = (Shop.Core.Order First, Shop.Core.User User);", {"Orders/Order.cs", "Users/User.cs"}),
        ("using C = Shop.Core; class A : C.User {}", {"Users"}),
        ("global using Shop.Core;", {"Orders", "Users", "Text", "Marks"}),
        ("using Shop;", set()),
        ("using var Shop = Open(); using (Shop.Core) {} using Shop.Core.Order o = new();", set()),
    ],
)
def test_each_form_of_using(directive, targets):
    files = SPREAD | {"A.cs": directive}
    assert edges(files) == {("A.cs", target) for target in targets}
    assert not problems(files)
    assert not third_party(files)


def test_a_partial_type_is_all_of_its_files():
    files = {f"{name}.cs": "namespace N; partial class P {}" for name in "BC"} | {"A.cs": "using static N.P;"}
    assert edges(files) == {("A.cs", "B.cs"), ("A.cs", "C.cs")}


def test_extending_a_librarys_namespace_captures_only_its_users():
    using = "using Microsoft.Extensions.DependencyInjection;\n"
    files = {
        "Setup/Add.cs": "namespace Microsoft.Extensions.DependencyInjection;"
        "static class Add { static void AddShop(this IServiceCollection s) {} }",
        "A.cs": using + "services.AddShop();",
        "B.cs": using + "services.AddLogging();",
    }
    assert edges(files) == {("A.cs", "Setup")}


def test_a_project_named_like_the_platform_is_its_own():
    files = {
        "Microsoft.Shop/Microsoft.Shop.csproj": project(),
        "Microsoft.Shop/Data/Row.cs": "namespace Microsoft.Shop.Data; class Row {}",
        "Microsoft.Shop/A.cs": "using Microsoft.Shop.Data;",
    }
    assert edges(files) == {("Microsoft.Shop/A.cs", "Microsoft.Shop/Data")}


TWINS = {
    "App/A.cs": "using Data; class A { Store s; }",
    "App/App.csproj": project(),
    "Mid/Mid.csproj": project('<ProjectReference Include="../Sql/Sql.csproj" />'),
    **{f"{name}/{name}.csproj": project() for name in ("Sql", "Mem")},
    **{f"{name}/Store.cs": "namespace Data; class Store {}" for name in ("Sql", "Mem")},
}


@pytest.mark.parametrize(
    "build",
    [
        {"App/App.csproj": project('<ProjectReference Include="..\\sql\\SQL.csproj" />')},
        {"App/App.csproj": project('<ProjectReference Include="$(Root)Mid\\Mid.csproj;$(Root)/Mid/Mid.csproj" />')},
        {"App/App.csproj": project('<Compile Include="..\\Sql\\**\\*.cs" />')},
        {"App/App.csproj": project('<PackageReference Include="Sql" />')},
        {"App/App.csproj": project('<Reference Include="Sql, Version=1.0.0.0" />')},
        {"Directory.Build.props": project('<ProjectReference Include="$(MSBuildThisFileDirectory)Sql/Sql.csproj" />')},
    ],
    ids=["direct", "transitive", "linked", "package", "assembly", "shared"],
)
def test_references_choose_between_twins(build):
    assert edges(TWINS | build) == {("App/A.cs", "Sql")}


def test_a_project_that_is_not_referenced_is_an_unknown():
    assert not edges(TWINS)
    assert "not referenced" in problems(TWINS)[0]


def test_a_type_in_two_referenced_projects_is_an_unknown():
    both = project('<ProjectReference Include="../Sql/Sql.csproj;../Mem/Mem.csproj" />')
    for code in ("using static Data.Store;", "using Data; class A { Store s; }"):
        files = TWINS | {"App/App.csproj": both, "App/A.cs": code}
        assert not edges(files)
        assert "could be Mem" in problems(files)[0]


def test_what_is_not_declared_here_is_standard_third_party_or_unknown():
    files = {
        "Shop.csproj": project('<PackageReference Include="Newtonsoft.Json" />'),
        "A.cs": "using System.IO; using Newtonsoft.Json.Linq; using Xunit.Sdk; using Shop.Gone;",
        "B.cs": "namespace Shop; class B;",
    }
    assert third_party(files) == {"Newtonsoft.Json", "Xunit"}
    assert problems(files) == ["Shop.Gone: no file declares it; it may be generated"]


def test_contracts_can_name_assemblies_and_namespaces_that_mean_one_directory():
    named = "<Project><PropertyGroup><AssemblyName>Shop.Api</AssemblyName></PropertyGroup></Project>"
    files = SPREAD | {"Web/Web.csproj": named, "Web/Pages/P.cs": "namespace Shop.Pages; class P {}"}
    assert names(files) == {"Shop.Api": "Web", "Shop.Pages": "Web/Pages"}


def test_a_scope_is_one_namespace_of_one_project():
    def scope(path):
        return ANALYZER.extract(path, b"namespace Shop.Core; class A {}").scope

    assert scope("a/Shop.Core/Orders/A.cs") == scope("a/Shop.Core/Users/B.cs") != scope("b/Shop.Core/Users/B.cs")


def test_tests_are_recognised():
    tests = ["tests/A.cs", "src/Shop.Tests/A.cs", "Shop.UnitTests/Deep/A.cs", "Shop.Tests.Web/A.cs"]
    assert [path for path in (*tests, "Contests/A.cs", "Shop/SpeedTest.cs") if ANALYZER.is_test(path)] == tests


def test_outlines_hold_signatures_without_attributes_or_bodies():
    code = "namespace N;\n[Route(1)]\nclass A : B {\n [Key]\n int Id { get; set; }\n void F(int a,\n int b) { G(); }\n}"
    assert outline("A.cs", code) == ["class A : B", "  int Id { get; set; }", "  void F(int a, int b)"]
