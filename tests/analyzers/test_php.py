import json

import pytest
from languages.resolved import outline, resolved

AUTOLOAD = {"psr-4": {"App\\": "src"}, "psr-0": {"Old_": "old"}, "classmap": ["misc"], "files": ["fn.php"]}
PROJECT = {
    "composer.json": json.dumps({"autoload": AUTOLOAD, "repositories": [{"type": "path", "url": "packages/*"}]}),
    "composer.lock": json.dumps({"packages": [{"name": "nesbot/carbon", "autoload": {"psr-4": {"Carbon\\": ""}}}]}),
    "src/Near.php": "<?php namespace App; trait Near {}",
    "src/Sub/Deep.php": "<?php namespace App\\Sub; class Deep {}",
    "old/Old/Thing.php": "<?php class Old_Thing {}",
    "misc/any.php": "<?php namespace Odd; class One {}",
    "fn.php": "<?php namespace App; function help() {}",
    "packages/kit/composer.json": json.dumps({"name": "x/kit", "autoload": {"psr-4": {"Kit\\": ""}}}),
    "packages/kit/Tool.php": "<?php namespace Kit; class Tool {}",
}


@pytest.mark.parametrize(
    ("code", "target"),
    [
        ("new class { use Near; };", "src/Near.php"),
        ("use App\\Sub as S; S\\Deep::f();", "src/Sub/Deep.php"),
        ("new \\Old_Thing;", "old/Old/Thing.php"),
        ("use odd\\one;", "misc/any.php"),
        ("use function App\\help;", "fn.php"),
        ("use Kit\\Tool;", "packages/kit/Tool.php"),
        ("require dirname(__FILE__, 2) . '/fn.php';", "fn.php"),
        ("$a->Near; X::Near; 'Near'; new Old_Thing; require __DIR__ . '/../vendor/autoload.php';", None),
    ],
)
def test_ways_to_name_a_file(code, target):
    found = resolved(PROJECT | {"src/A.php": f"<?php namespace App; {code}"})
    assert (set(found.edges), found.unknowns) == ({f"src/A.php -> {target}"} if target else set(), set())


def test_third_parties_and_unknowns():
    found = resolved(PROJECT | {"src/A.php": "<?php use Carbon\\Carbon;\nuse App\\Gone;"})
    assert (found.third_party, found.unknowns) == ({"nesbot/carbon"}, {"src/A.php:2"})
    assert ("x/kit", "packages/kit") in found.packages


def test_without_composer_only_a_class_declared_once_resolves():
    files = {"a.php": "<?php new B;\nnew C;", "b.php": "<?php class B {} class C {}", "c.php": "<?php class C {}"}
    found = resolved(files)
    assert (set(found.edges), found.unknowns) == ({"a.php -> b.php"}, {"a.php:2"})


def test_outline():
    assert outline("a.php", "<?php class B { function f(int $a): void {} }") == [
        "class B",
        "  function f(int $a): void",
    ]
