"""C#."""

from functools import partial

from ...core.code.conventions import Scoping, Toolchain
from ..comments import SLASHES
from ..interface import ACCESS_MODIFIER, Analyzer, is_marked_public
from ..outline import Declarations
from .extract import extract
from .projects import is_test
from .resolve import NamespaceResolver, packages, requirements
from .scoping import SYNTAX, top_names

_DECLARATIONS = Declarations(
    "csharp",
    "[(attribute_list) (comment) (arrow_expression_clause)] @noise (accessor_declaration (block) @noise)"
    ' (field_declaration (variable_declaration (variable_declarator "=" (_) @value)))',
    definitions={f"{kind}_declaration" for kind in ("method", "constructor", "operator", "conversion_operator")}
    | {f"{kind}_declaration" for kind in ("property", "indexer", "field", "event", "event_field")}
    | {"delegate_declaration", "enum_member_declaration"},
    containers={f"{kind}_declaration" for kind in ("class", "struct", "interface", "record", "record_struct", "enum")},
    wrappers={"namespace_declaration", "file_scoped_namespace_declaration", "declaration_list"}
    | {"enum_member_declaration_list", "preproc_if", "preproc_elif", "preproc_else"},
)

ANALYZER = Analyzer(
    extract,
    NamespaceResolver,
    is_test,
    lambda _path, data: _DECLARATIONS.outline(data),
    packages,
    requirements,
    comments=SLASHES,
    name_syntax=SYNTAX,
    top_names=top_names,
    scoping=Scoping(is_followed=True, has_full_names=True, has_static_types=True),
    is_public=partial(is_marked_public, ACCESS_MODIFIER),
    toolchain=Toolchain(
        build_files=r".+\.csproj|Directory\.\w+\.(?:props|targets)",
        tools={"Set up": "dotnet restore", "Build": "dotnet build", "Test": "dotnet test", "Format": "dotnet format"},
    ),
    move_needs="A C# file keeps its namespace. If it changes project, the projects' references may have to change.",
)
