"""The uses of members, by the types of their receivers.

A comment marks each use: `=Cart.total` is resolved, `~Cart.total` goes through a base, `?Cart.total` is matched by
name, and `^Cart.total` overrides it. Each member that a sample marks must have exactly those uses.
"""

import random
import re

import pytest
from member_forms import FORMS

from driftmap.analyzers.registry import language_of
from support import snapshot_of

ROUNDS = 4
MARK = re.compile(r"(?<= )([=~?^])([A-Za-z][\w.#]*)")
SAMPLES = {
    "python": {
        "farm/__init__.py": "from .pens import *\n",
        "farm/beasts.py": """
from dataclasses import dataclass
from enum import Enum
class Beast:
    def __init__(self, name):
        self.name = name
    def feed(self): ...
    def care(self):
        self.feed()  # =Beast.feed ~Goat.feed
        return self
class Goat(Beast):
    def feed(self):  # ^Beast.feed
        super().feed()  # =Beast.feed
        self.name += "!"  # =Beast.name
class Hen(Beast):
    @classmethod
    def hatch(cls):
        return cls("chick")  # =Beast.__init__
class Stove:
    def feed(self): ...
class Coat(Enum):
    BROWN = 1
    def shade(self): ...
@dataclass
class Tag:
    number: int
""",
        "farm/pens.py": """
from typing import Generic, Optional, TypeVar
from . import beasts
from .beasts import Beast, Goat
T = TypeVar("T")
class Pen(Generic[T]):
    def first(self) -> T: ...
class Farm:
    goats: "list[Goat]"
    by_name: dict[str, Optional[Beast]]
    pen: Pen[beasts.Goat]
    def __init__(self):
        self.stove = beasts.Stove()
    @property
    def best(self):
        return self.goats[0]
""",
        "work.py": """
import os
from farm import Farm
from farm.beasts import Coat, Goat, Hen as Bird, Stove, Tag
async def work(farm: Farm, thing, text: str):
    farm.best.care().care().feed()  # =Goat.feed
    farm.pen.first().feed()  # =Goat.feed
    farm.stove.feed()  # =Stove.feed
    for index, goat in enumerate(farm.goats):
        goat.feed()  # =Goat.feed
    for key, beast in farm.by_name.items():
        beast.feed()  # =Beast.feed ~Goat.feed
    Bird.hatch().feed()  # =Beast.feed
    thing.feed()  # ?Beast.feed ?Goat.feed ?Stove.feed
    if isinstance(thing, Stove):
        thing.feed()  # =Stove.feed
    os.feed(text.feed())
    one = Goat("a")  # =Beast.__init__
    one = Stove()
    one.feed()  # =Stove.feed
    Bird("b").name  # =Beast.__init__ =Beast.name
    Coat.BROWN.shade()  # =Coat.BROWN =Coat.shade
    Tag(number=1)  # =Tag.number
    print(number=1)
""",
        "far.py": "x.feed()\n",
    },
    "typescript": {
        "beasts.ts": """
export interface Eater { feed(): void }
export interface Tag { code: number; beast?: Beast }
export abstract class Beast implements Eater {
  #age = 1
  constructor(public readonly name: string) {}
  feed() {} // ^Eater.feed
  care(): this { this.#age++; return this } // =Beast.#age
}
export class Goat extends Beast {
  constructor() { super('goat') } // =Beast.constructor
  feed() { // ^Eater.feed ^Beast.feed
    super.feed() // =Beast.feed
  }
}
export class Hen extends Beast {}
export class Stove { feed() {} }
export enum Coat { Brown, Grey = 2 }
export const shed = { open() {}, shut: () => {} }
export type Farm<T> = { pens: Map<string, T[]> } & { load(): Promise<Stove | null> }
export function label(tag: Tag, then: (goat: Goat) => void) {}
""",
        "work.tsx": """
import { Beast, Coat, Eater, Farm, Goat, Hen, Stove, Tag, label, shed } from './beasts'
async function work(farm: Farm<Goat>, eater: Eater, beast: Beast, thing: any) {
  farm.pens.get('a')!.filter((goat) => goat.name).map((goat) => goat.care())[0].feed() // =Goat.feed =Beast.name
  ;(await farm.load())?.feed() // =Stove.feed
  eater.feed() // =Eater.feed ~Beast.feed ~Goat.feed
  beast.feed() // =Beast.feed ~Goat.feed
  new Hen('hen').feed() // =Beast.feed =Beast.constructor
  thing.feed() // ?Eater.feed ?Beast.feed ?Goat.feed ?Stove.feed
  if (thing instanceof Stove) thing.feed() // =Stove.feed
  const { name } = beast // =Beast.name
  label({ code: 1 }, // =Tag.code
    (goat) => goat.feed()) // =Goat.feed
  const other = { code: 2 }
  shed.open(Coat.Brown) // =shed.open =Coat.Brown
  shed.shut(Coat.Grey) // =shed.shut =Coat.Grey
}
const Label = ({ code }: Tag) => <i /> // =Tag.code
const shown = <Label code={1} /> // =Tag.code
const mouth: Eater = { feed() {} } // ^Eater.feed
""",
        "old.js": """
class Pail { constructor() { this.litres = 0 } }
module.exports = { Pail }
""",
        "older.js": "const { Pail } = require('./old')\nnew Pail().litres // =Pail.litres\n",
    },
    "go": {
        "go.mod": "module example.org/farm\n",
        "care/care.go": """
package care
type Eater interface {
	Feed(n int) error
	Rest()
}
func All(eaters []Eater) {
	for _, eater := range eaters {
		eater.Feed(1) // =Eater.Feed ~Beast.Feed
	}
}
""",
        "beasts/types.go": """
package beasts
type Beast struct{ Name, Kind string }
type Goat struct {
	*Beast
	Kids map[string]*Goat
}
type Stove struct{ Name string }
type Pen[T any] struct{ all []T }
func (p *Pen[T]) First() T { return p.all[0] }
""",
        "beasts/methods.go": """
package beasts
func (b *Beast) Feed(n int) error { return nil } // ^Eater.Feed
func (b *Beast) Rest() { b.Feed(0) } // =Beast.Feed
func (s Stove) Feed(n int) error { return nil }
func Find() (*Goat, error) { return &Goat{Beast: &Beast{Kind: "goat"}}, nil } // =Beast.Kind
""",
        "main.go": """
package main
import (
	"os"
	"example.org/farm/beasts"
)
func main(pen beasts.Pen[beasts.Stove], thing any) {
	goat, err := beasts.Find()
	goat.Kids["a"].Feed(1) // =Beast.Feed
	pen.First().Feed(1) // =Stove.Feed
	_ = []beasts.Stove{{Name: "a"}} // =Stove.Name
	goat.Name = "b" // =Beast.Name
	file, err := os.Open("a")
	file.Name()
	switch one := thing.(type) {
	case beasts.Stove:
		one.Feed(2) // =Stove.Feed
	}
}
""",
    },
    "rust": {
        "Cargo.toml": '[package]\nname = "farm"\nedition = "2021"\n',
        "src/lib.rs": "mod beasts;\nmod eating;\nmod work;\n",
        "src/beasts.rs": """
pub trait Eater {
    fn feed(&self);
    fn care(&self) { self.feed() } // =Eater.feed ~Goat.feed
}
pub struct Goat { pub age: u8, pub kids: Vec<Goat> }
pub struct Stove;
pub enum Coat { Brown, Spotted { spots: u8 }, On(Stove) }
impl Stove {
    pub fn feed(&self) {}
}
""",
        "src/eating.rs": """
use crate::beasts::{Eater, Goat};
impl Eater for Goat {
    fn feed(&self) {} // ^Eater.feed
}
impl Goat {
    pub fn find() -> Result<Option<Self>, ()> {
        Ok(Some(Self { age: 1, kids: vec![] })) // =Goat.age
    }
}
""",
        "src/work.rs": """
use crate::beasts::{Coat, Eater, Goat};
fn work<E: Eater>(one: E, other: Box<dyn Eater>, coat: Coat) -> Result<(), ()> {
    one.feed(); // =Eater.feed ~Goat.feed
    other.feed(); // =Eater.feed ~Goat.feed
    if let Some(goat) = Goat::find()? {
        goat.kids.iter().for_each(|kid| kid.feed()); // =Goat.feed
        goat.care(); // =Eater.care
        assert_eq!(goat.kids[0].age, 1); // =Goat.age
        let Goat { age, .. } = goat; // =Goat.age
    }
    match coat {
        Coat::Brown => {} // =Coat.Brown
        Coat::Spotted { spots } => {} // =Coat.Spotted.spots
        Coat::On(stove) => stove.feed(), // =Stove.feed
    }
    made!().feed(); // ?Eater.feed ?Goat.feed ?Stove.feed
}
""",
    },
    "java": {
        "a/Eater.java": "package a;\npublic interface Eater { void feed(); }\n",
        "a/Beast.java": """
package a;
public class Beast<T extends Beast<T>> implements Eater {
    protected int age, weight;
    public Beast(int age) { this.age = age; } // =Beast.age
    public void feed() { weight++; } // ^Eater.feed =Beast.weight
    public T care() { feed(); return null; } // =Beast.feed ~Goat.feed
    public enum Coat { BROWN }
    public record Tag(Stove stove) {}
}
""",
        "a/Goat.java": """
package a;
public class Goat extends Beast<Goat> {
    public Goat() { super(1); } // =Beast.Beast
    @Override public void feed() { int weight = age; weight++; } // ^Eater.feed ^Beast.feed =Beast.age
}
""",
        "a/Stove.java": "package a;\npublic class Stove { public void feed() {} }\n",
        "b/Work.java": """
package b;
import a.*;
import java.util.List;
class Work {
    List<Goat> goats;
    void work(Eater eater, Beast.Tag tag, Beast.Coat coat, String text) {
        goats.get(0).care().feed(); // =Goat.feed
        goats.stream().map(goat -> goat.care()).forEach(Goat::feed); // =Goat.feed
        eater.feed(); // =Eater.feed ~Beast.feed ~Goat.feed
        var stove = tag.stove(); // =Beast.Tag.stove
        stove.feed(); // =Stove.feed
        text.trim().feed();
        new Beast<Goat>(2); // =Beast.Beast
        switch (coat) { case BROWN: break; } // =Beast.Coat.BROWN
        new Eater() { public void feed() {} }; // ^Eater.feed
    }
}
""",
    },
    "kotlin": {
        "a/Beasts.kt": """
package a
interface Eater {
    fun feed()
}
open class Beast(val name: String, age: Int) : Eater {
    override fun feed() {} // ^Eater.feed
}
class Goat : Beast("goat", 1) {
    val kids: List<Goat> = listOf()
    override fun feed() { // ^Eater.feed ^Beast.feed
        println(name) // =Beast.name
    }
    companion object {
        fun find() = Goat()
    }
}
class Stove {
    fun feed() {}
}
enum class Coat { BROWN }
fun Goat.stove(): Stove = Stove()
""",
        "b/Work.kt": """
package b
import a.*
fun work(eater: Eater, thing: Any) {
    val goat = Goat.find() // =Goat.find
    goat.kids.forEach { it.feed() } // =Goat.feed
    goat.stove().feed() // =Stove.feed
    goat.apply { feed() } // =Goat.feed
    eater.feed() // =Eater.feed ~Beast.feed ~Goat.feed
    Beast(name = "a", age = 2) // =Beast.name
    if (thing is Stove) thing.feed() // =Stove.feed
    println("${goat.name} ${Coat.BROWN}") // =Beast.name =Coat.BROWN
}
""",
    },
    "csharp": {
        "Farm.csproj": '<Project Sdk="Microsoft.NET.Sdk"></Project>\n',
        "Beasts/Beast.cs": """
namespace Farm.Beasts;
public interface IEater { void Feed(); }
public class Beast : IEater {
    public int Age { get; set; }
    public virtual void Feed() { Age = 1; } // ^IEater.Feed =Beast.Age
}
public partial class Goat : Beast {
    public override void Feed() => // ^IEater.Feed ^Beast.Feed
        base.Feed(); // =Beast.Feed
}
public class Stove { public void Feed() {} }
public record Tag(Stove Stove);
public static class Extras {
    public static Stove Warm(this Goat goat) => new();
}
""",
        "Beasts/Goat.cs": """
namespace Farm.Beasts;
public partial class Goat {
    public List<Goat> Kids = new();
    public async Task<Goat> Care() { Feed(); return this; } // =Goat.Feed
}
""",
        "Work.cs": """
using Farm.Beasts;
namespace Farm;
class Work {
    async Task Run(IEater eater, Tag tag, object thing) {
        var goat = new Goat { Age = 2 }; // =Beast.Age
        (await goat.Care()).Kids.Where(kid => kid.Age > 1) // =Beast.Age
            .First()?.Feed(); // =Goat.Feed
        goat.Warm().Feed(); // =Stove.Feed =Extras.Warm
        eater.Feed(); // =IEater.Feed ~Beast.Feed ~Goat.Feed
        tag.Stove.Feed(); // =Tag.Stove =Stove.Feed
        if (thing is Beast { Age: 3 } beast) beast.Feed(); // =Beast.Age =Beast.Feed ~Goat.Feed
    }
}
""",
    },
}
SAMPLES |= FORMS


def marks_in(files):
    return {
        (name, path, number, mark)
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        for mark, name in MARK.findall(re.split(r" # | // ", line + " # ", maxsplit=1)[1].join("  "))
    }


def mark_of(use):
    return "^" if use.kind == "override" else "=" if use.resolved else "~" if use.through else "?"


def one(finder, name):
    (defined,) = [found for path in finder.files.code.files for found in finder.definitions(path) if found.name == name]
    return defined


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("language", SAMPLES)
def test_a_members_uses_follow_the_types_of_their_receivers(language, line_end):
    files = SAMPLES[language]
    finder = snapshot_of({path: text.replace("\n", line_end) for path, text in files.items()}).uses
    marked = marks_in(files)
    uses = ((name, use) for name in {name for name, *_ in marked} for use in finder.uses(one(finder, name)))
    assert {(name, use.path, use.line, mark_of(use)) for name, use in uses} == marked


@pytest.mark.parametrize("language", SAMPLES)
def test_code_with_pieces_missing_is_still_searched(language):
    chance, found = random.Random(1), 0
    for _ in range(ROUNDS):
        files = {
            path: re.sub(r"\w+|\S", lambda token: "" if chance.random() < 0.03 else token[0], text)
            if language_of(path)
            else text
            for path, text in SAMPLES[language].items()
        }
        finder = snapshot_of(files).uses
        for defined in (one for path in finder.files.code.files for one in finder.definitions(path)):
            uses = [*finder.uses(defined), *finder.used_in(defined)]
            assert all(0 < use.line <= files[use.path].count("\n") + 1 for use in uses)
            found += len(uses)
    assert found > ROUNDS


def lines_of(files, name):
    finder = snapshot_of(files).uses
    return [(use.line, mark_of(use)) for use in finder.uses(one(finder, name))]


def test_a_use_has_its_kind_and_the_member_that_it_goes_through():
    finder = snapshot_of(SAMPLES["java"]).uses
    assert [use.kind for use in finder.uses(one(finder, "Beast.age"))] == ["write", "read"]
    assert {use.kind for use in finder.uses(one(finder, "Stove"))} == {"type"}
    through = [use.through.name for use in finder.uses(one(finder, "Goat.feed")) if use.through]
    assert through == ["Beast.feed", "Eater.feed"]


@pytest.mark.parametrize(
    ("language", "base", "below"),
    [
        ("python", "Beast.feed", ["Goat.feed"]),
        ("typescript", "Eater.feed", ["Beast.feed", "Goat.feed", "mouth.feed"]),
        ("go", "Eater.Feed", ["Beast.Feed"]),
        ("rust", "Eater.feed", ["Goat.feed"]),
        ("java", "Eater.feed", ["Beast.feed", "Goat.feed"]),
        ("kotlin", "Eater.feed", ["Beast.feed", "Goat.feed"]),
        ("csharp", "IEater.Feed", ["Beast.Feed", "Goat.Feed"]),
    ],
)
def test_implementations_and_what_they_override_agree(language, base, below):
    finder = snapshot_of(SAMPLES[language]).uses
    found = finder.implementations(one(finder, base))
    assert [defined.name for defined in found] == below
    assert all(finder.overridden(defined)[-1].name == base for defined in found)


def test_a_type_has_the_members_of_its_bases_as_far_as_they_are_known():
    finder = snapshot_of(SAMPLES["python"]).uses
    hen = one(finder, "Hen")
    assert [finder.member(hen, name).name for name in ("hatch", "name")] == ["Hen.hatch", "Beast.name"]
    assert finder.member(hen, "shade") is None
    known = [finder.knows_all_members(one(finder, name)) for name in ("Hen", "Pen", "Coat")]
    assert known == [True, True, False]


def test_a_definition_lists_the_members_that_it_uses():
    finder = snapshot_of(SAMPLES["kotlin"]).uses
    used = [use.of.name for use in finder.used_in(one(finder, "work")) if use.line == 7]
    assert used == ["Stove.feed", "stove"]


def test_a_protocol_is_implemented_by_having_its_members():
    files = {
        "care.py": "from typing import Protocol\nclass Eater(Protocol):\n    def feed(self): ...\n"
        "    def rest(self): ...\ndef care(one: Eater):\n    one.feed()\n",
        "beasts.py": "class Goat:\n    def feed(self): ...\n    def rest(self): ...\n"
        "class Stove:\n    def feed(self): ...\n",
    }
    assert (lines_of(files, "Goat.feed"), lines_of(files, "Stove.feed")) == ([(6, "~")], [])


def test_a_constant_tells_the_types_of_a_union_apart():
    code = """interface Ewe { kind: 'ewe'; age: number }
interface Ram { kind: 'ram'; age: number }
function shear(one: Ewe | Ram) {
  shear({ kind: 'ram', age: 1 })
  switch (one.kind) { case 'ewe': return one.age }
  if (one.kind !== 'ram') return
  return one.age
}"""
    assert lines_of({"a.ts": code}, "Ewe.age") == [(5, "=")]
    assert lines_of({"a.ts": code}, "Ram.age") == [(4, "="), (7, "=")]


def test_a_chain_may_have_any_length():
    code = "class Rope:\n    def more(self):\n        return self\n    def cut(self): ...\n"
    assert lines_of({"a.py": f"{code}Rope(){'.more()' * 1500}.cut()\n"}, "Rope.cut") == [(5, "=")]


def test_bases_and_variables_that_are_defined_by_each_other_end():
    code = "class A(B):\n    def run(self): ...\nclass B(A): ...\nx = y.z\ny = x.z\nx.run()\nB().run()\n"
    assert lines_of({"a.py": code}, "A.run") == [(7, "="), (6, "?")]


def test_a_member_that_was_removed_is_still_found_where_it_is_used():
    before = snapshot_of(SAMPLES["python"]).uses
    files = dict(SAMPLES["python"])
    files["farm/beasts.py"] = files["farm/beasts.py"].replace(
        "class Stove:\n    def feed", "class Stove:\n    def heat"
    )
    gone = one(before, "Stove.feed")
    assert snapshot_of(files).uses.uses(gone) == before.uses(gone) != []


@pytest.mark.parametrize("language", ["python", "typescript", "go", "rust", "java", "csharp"])
def test_long_files_give_the_uses_that_short_ones_do(language):
    filler = {
        ".py": "def other():\n    print(1)\n",
        ".tsx": "function other(): void {\n  print(1)\n}\n",
        ".go": "func other() {\n\tprint(1)\n}\n",
        ".rs": "fn other() {\n    print(1);\n}\n",
        ".java": "class Other {\n    void other() {\n        print(1);\n    }\n}\n",
        ".cs": "class Other\n{\n    void Go()\n    {\n        Print(1);\n    }\n}\n",
    }
    short = SAMPLES[language]
    files = {path: text + filler.get(path[path.rfind(".") :], "") * 200 for path, text in short.items()}
    snapshot, marked = snapshot_of(files), marks_in(short)
    finder = snapshot.uses
    uses = ((name, use) for name in {name for name, *_ in marked} for use in finder.uses(one(finder, name)))
    assert {(name, use.path, use.line, mark_of(use)) for name, use in uses} == marked
    path = max(files, key=lambda path: len(files[path]))
    assert b"rint(1)" not in snapshot.code.reader.excerpt(path, files[path].encode(), ["feed"], keeps_types=True)


NEEDED_BODIES = {
    "a.py": """
class Goat:
    def feed(self): ...
class Pen:
    def fill(self) -> None:
        self.goat = Goat()
    def pair(
        self,
    ) -> None:
        self.left, self.count = Goat(), 1
    def first(self):
        print(2)
# A comment at the margin ends no body.
        return Goat()
    def each(self):
        yield Goat()
    def story(self) -> str:
        return '''
At the margin.'''
    def idle(
        self,
    ):
        print(1)
        return
    def care(self):
        self.goat.feed()  # =Goat.feed
        self.left.feed()  # =Goat.feed
        self.first().feed()  # =Goat.feed
        for one in self.each():
            one.feed()  # =Goat.feed
""",
    "a.ts": """
class Goat {
  feed() {}
}
class Stove {
  feed() {}
}
type Maker = () => {
  goat: Goat
}
class Pen extends mixed(Object) {
  goat: Goat
}
function first(
  name: string,
) {
  if (name) {
    return new Goat()
  }
}
function idle(
  name: string,
) {
  print(1)
  return;
}
function care(thing: Goat | Stove, make: Maker, pen: Pen) {
  if (!(thing instanceof Stove)) {
    throw new Error()
  }
  for (const one of []) {
    print(1)
  }
  thing.feed()
  make().goat.feed() // =Goat.feed
  pen.goat.feed() // =Goat.feed
  first("").feed() // =Goat.feed
}
""",
    "a.js": """
class Goat {
  feed() {}
}
class Pen {
  constructor() {
    this.goat = new Goat()
  }
  idle() {
    print(1)
  }
  care() {
    this.goat.feed() // =Goat.feed
  }
}
""",
}


@pytest.mark.parametrize("path", NEEDED_BODIES)
def test_a_long_file_keeps_the_bodies_that_tell_a_type(path):
    files = {path: NEEDED_BODIES[path] + "\n" * 5000}
    snapshot = snapshot_of(files)
    uses = snapshot.uses.uses(one(snapshot.uses, "Goat.feed"))
    assert {("Goat.feed", path, use.line, mark_of(use)) for use in uses} == marks_in(files)
    assert b"print(1)" not in snapshot.code.reader.excerpt(path, files[path].encode(), ["feed"], keeps_types=True)


def test_a_conversion_is_not_used_where_its_type_is_written():
    code = "class Pail {\n  public static implicit operator Task(Pail pail) => null;\n  Task done;\n}\n"
    assert lines_of({"a.cs": code}, "Pail.Task") == []


def test_a_parameter_hides_no_package_in_a_signature_without_a_body():
    files = {"go.mod": "module x.org/m\n", "shed/a.go": "package shed\ntype Key struct{}\n"}
    files["b.go"] = 'package b\nimport "x.org/m/shed"\ntype Door interface{ Open(shed *shed.Key) }\n'
    assert lines_of(files, "Key") == [(3, "=")]


def test_a_kotlin_constructor_may_stand_on_a_line_of_its_own():
    code = "class Pail\nprivate constructor(val data: Int) {\n  fun get() = data\n  fun pour() = get()\n}\n"
    assert (lines_of({"a.kt": code}, "Pail.data"), lines_of({"a.kt": code}, "Pail.get")) == ([(3, "=")], [(4, "=")])


@pytest.mark.parametrize(
    ("path", "markup"),
    [
        ("a.svelte", "{#each shed.open() as one}{/each}\n<b on:click={() => shed.open({})}>shed.open</b>\n{it's}"),
        ("a.vue", '<template><i v-for="one in shed.open()" />\n<b @click="shed.open(); x++" />\nshed.open</template>'),
    ],
)
def test_the_expressions_in_a_components_markup_are_code(path, markup):
    files = {"shed.ts": "export const shed = { open() {} }\n"}
    files[path] = f"{markup}\n<script>\nimport {{ shed }} from './shed'\n</script>\n"
    assert lines_of(files, "shed.open") == [(1, "="), (2, "=")]
