import pytest
from languages.resolved import outline, resolved


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ('autoload :Part, "kit/big_part"', "deferred"),
        ("module Kit\n  autoload :BigPart\nend", "deferred"),
        ('def f\n  require "kit/big_part"\nend', "deferred"),
        ('require File.expand_path("../kit/big_part", __FILE__)', "runtime"),
        ('require File.join(File.dirname(__FILE__), "kit", "big_part")', "runtime"),
        ('load "#{__dir__}/kit/big_part.rb"', "runtime"),
        ('$:.unshift File.expand_path("kit", __dir__)\nrequire "big_part"', "runtime"),
        ('params.require("kit/big_part")\nrequire "kit/#{name}"', None),
    ],
)
def test_ways_to_load(code, kind):
    found = resolved({"lib/kit.rb": code, "lib/kit/big_part.rb": ""})
    assert (found.edges, found.unknowns) == ({"lib/kit.rb -> lib/kit/big_part.rb": kind} if kind else {}, set())


def test_a_gem_is_local_only_through_a_path_source():
    files = {
        "app/Gemfile": 'gem "near", path: "../near"\ngem "far"\ngem "rack-test"',
        "app/spec/a_spec.rb": 'require "near"\nrequire "far"\nrequire "rack/test"\nrequire "json"\nrequire "helper"',
        "app/spec/helper.rb": 'require_relative "gone"',
        "near/near.gemspec": 's.name = "near"\ns.require_paths = %w[src]',
        "near/src/near.rb": "",
        "far/far.gemspec": "",
        "far/lib/far.rb": "",
    }
    found = resolved(files)
    assert found.edges == {f"app/spec/a_spec.rb -> {to}": "test" for to in ("near/src/near.rb", "app/spec/helper.rb")}
    assert found[1:] == ({"far", "rack-test"}, {"app/spec/helper.rb:1"}, {("near", "near"), ("far", "far")})


def test_outline():
    assert outline("a.rb", "class B < C\n  def f(a)\n    1\n  end\nend") == ["class B < C", "  def f(a)"]
