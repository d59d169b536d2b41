"""The uses of members, by the types of their receivers.

A comment marks each use: `=Cart.total` is resolved, `~Cart.total` goes through a base, `?Cart.total` is matched by
name, and `^Cart.total` overrides it. Each member that a sample marks must have exactly those uses.
"""

import re

import pytest

from support import snapshot_of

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
