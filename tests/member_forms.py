"""Samples for `test_members.py` of the rarer ways to declare, inherit and use a member."""

FORMS = {
    "python forms": {
        "pkg/__init__.py": "",
        "pkg/m.py": """
import abc, contextlib, functools
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict, Iterator, ClassVar, overload
class Base(abc.ABC):
    count: ClassVar[int] = 0
    @abc.abstractmethod
    def run(self): ...
    def go(self):
        self.run()  # =Base.run ~A.run ~Mixin.run
class A(Base):
    def __init__(self, size=1):
        self.size, self.other = size, 2
    def run(self):  # ^Base.run
        type(self).count += 1  # =Base.count
        self.__class__.count  # =Base.count
    @functools.cached_property
    def twin(self) -> "A": ...
    @staticmethod
    def make() -> "A": ...
    def __call__(self) -> "A": ...
    def __add__(self, o) -> "Z": ...
class Mixin:
    def run(self): ...
class B(Mixin, Base): ...
class Z:
    def run(self): ...
@dataclass
class P:
    x: int
@dataclass
class Q(P):
    y: int
class N(NamedTuple):
    a: A
    z: Z
class D(TypedDict):
    thing: A
@contextlib.contextmanager
def opened():
    yield A()  # =A.__init__
class Sub(A):
    def __init__(self):
        super().__init__()  # =A.__init__
        A.__init__(self)  # =A.__init__
        self.size = 3  # ^A.size
""",
        "u.py": """
import pkg.m
import pkg.m as mm
from pkg.m import *
def f(n: N, d: D, q, xs: list[A]):
    pkg.m.A.make().run()  # =A.run
    mm.A(size=2).twin.run()  # =A.run =A.__init__
    with opened() as o:
        o.run()  # =A.run
    a, z = n
    z.run()  # =Z.run
    n[0].run()  # =A.run
    d["thing"].run()  # =A.run
    Q(x=1, y=2)  # =P.x
    match q:
        case P(x=3):  # =P.x
            pass
        case Z() as zz:
            zz.run()  # =Z.run
    B().run()  # =Mixin.run
    xs[0]().run()  # =A.run
    (xs[0] + 1).run()  # =Z.run
    Z.run(z)  # =Z.run
    [x.size for x in xs if x]  # =A.size
    f"{xs[0].size}"  # =A.size
    if (w := A.make()):
        del w.size  # =A.size
    try: pass
    finally: xs[-1].size += 1  # =A.size
""",
    },
    "typescript forms": {
        "m.ts": """
export interface Runner { run(): void }
export class Base { protected last: number = 0;
  static make() { return new this() }
  run() {} }
export class A extends Base implements Runner {
  set(){ this.last = 2 } // =Base.last
  get(){ return this.last } // =Base.last
  run() {} // ^Runner.run ^Base.run
  handler = () => this.run() // =A.run
}
export class Plain { run() {} }
export class Joined extends Plain implements Runner {}
export class Z { run(a: number) {} ; get me() { return this } }
export interface Ev { start: { at: number }; stop: { at: number; why: string } }
export declare function emit<K extends keyof Ev>(k: K, v: Ev[K]): void
export namespace NS { export class In { deep() {} } export function fn() {} }
export default class Def { dm() {} }
export const table = { nested: { leaf() {} }, async *gen() {} }
export type Opts = { port: number; host?: string }
export type Loose = Omit<Opts, 'port'> & { port?: string }
export function withOpts({ port }: Opts) {} // =Opts.port
export enum E { One }
interface Heard { [E.One]: Z } // =E.One
export declare function on<K extends keyof Heard>(key: K, then: (value: Heard[K]) => void): void
function counted<T extends new () => {}>(Base: T) { class Counted extends Base {}; return Counted }
export class Mixed extends counted(Z) {}
export const ROUND = 'round'
type Kinded = { kind: 'round' | 'flat' }
type Flat = Kinded & { kind: 'flat'; size: number }
export type Shape = Flat | (Kinded & { kind: typeof ROUND; size: number })
export declare function load<T>(): Promise<T>
""",
        "u.ts": """
import D, * as m from './m'
import { A, Z, Runner, NS, table, Opts, Loose, E, emit, load, on, Mixed, Shape, ROUND } from './m'
async function f(r: Runner, z: Z, l: Loose, os: Opts[]) {
  r.run() // =Runner.run ~A.run ~Plain.run
  const mod = await import('./m')
  new mod.Z().run(1) // =Z.run
  const { Z: Y } = await import('./m')
  new Y().me.run(1) // =Z.run
  import('./m').then((x) => new x.Z().run(1)) // =Z.run
  new D().dm() // =Def.dm
  new NS.In().deep() // =NS.In.deep
  table.nested.leaf() // =table.nested.leaf
  z['run'](1) // =Z.run
  Z.prototype.run.call(z, 1) // =Z.run
  type T = Opts['port'] // =Opts.port
  l.port
  emit('stop', { at: 1, why: '' }) // =Ev.stop.at
  on(E.One, (one) => one.run(1)) // =Z.run =E.One
  new Mixed().run(1) // =Z.run
  const shape: Shape = { kind: ROUND, size: 1 }
  const named: Shape & { name: string } = { kind: 'round', size: 1, name: '' }
  const other: Shape = { kind: 'flat', size: 1 } // =Flat.size
  const [first] = os.reduce((all) => all, [z])
  first.run(1) // =Z.run
  const got = await load<Z>()
  got.run(1) // =Z.run
  for (const { port } of os) {} // =Opts.port
  const [a, b] = await Promise.all([Promise.resolve(z), Promise.resolve(r)])
  a.run(1) // =Z.run
  const o = { 'port': 1 } satisfies Opts // =Opts.port
  switch (1 as E) { case E.One: } // =E.One
}
""",
        "c.vue": """
<template><b :x="z.run(1)" /></template> // =Z.run
<script setup lang="ts">
import { Z } from './m'
const z = new Z()
</script>
""",
    },
    "go forms": {
        "go.mod": "module x.org/m\n",
        "a/a.go": """
package a
type Runner interface{ Run() }
type Both interface { Runner; Stop() }
type A struct{ N int; In struct{ Deep int }; F func() *A }
func (a A) Run() {} // ^Runner.Run
func (a *A) Stop() {} // ^Both.Stop
type Fn func()
func (f Fn) Run() {} // ^Runner.Run
type Wrap struct{ Runner }
type Half struct{}
func (Half) Stop() {} // ^Both.Stop
type Whole struct {
	*Half
}
func (Whole) Run() {} // ^Runner.Run
type Al = A
type Named A
type Z struct{ N int }
func (Z) Run(x int) {}
func Map[T, U any](xs []T, f func(T) U) []U { return nil }
func Do[T Runner](t T) { t.Run() } // =Runner.Run ~A.Run
""",
        "b/b.go": """
package b
import q "x.org/m/a"
func f(b q.Both, w q.Wrap, al q.Al, n q.Named, ch chan *q.A, m map[string][]q.Z) {
	b.Run() // =Runner.Run ~A.Run
	b.Stop() // =Both.Stop ~Half.Stop
	w.Run() // =Runner.Run ~A.Run
	al.Run() // =A.Run
	_ = n.N // =A.N
	(<-ch).F().In.Deep++ // =A.In.Deep
	g := (*q.A).Run // =A.Run
	for _, zs := range m { for i := range zs { zs[i].N = 1 } } // =Z.N
	_ = map[string]*q.Z{"a": {N: 1}} // =Z.N
	q.Map(m["a"], func(z q.Z) q.A { return q.A{} })[0].Run() // =A.Run
	if v, ok := b.(*q.A); ok { defer v.Run() } // =A.Run
	select { case x := <-ch: x.Run() } // =A.Run
	q.Fn(nil).Run()
}
""",
    },
    "rust forms": {
        "Cargo.toml": '[package]\nname = "m"\nedition = "2021"\n',
        "src/lib.rs": """
pub mod a;
mod u;
pub use a::A as Alias;
""",
        "src/a.rs": """
use std::ops::Deref;
pub trait Run { fn run(&self); const K: u8; }
pub trait Fast: Run { fn fast(&self) { self.run() } } // =Run.run ~A.run
impl Fast for A {}
#[derive(Default, Clone)]
pub struct A { pub n: u8, pub z: Z }
pub struct Z { pub n: u8 }
pub struct W(pub Z);
impl Deref for W { type Target = Z; fn deref(&self) -> &Z { &self.0 } }
impl Run for A { fn run(&self) {} const K: u8 = 1; } // ^Run.run
impl Z { pub fn run(&self) {}
  pub fn new() -> Self { Z { n: 0 } } // =Z.n
  pub async fn load() -> std::io::Result<Z> { todo!() } }
impl From<u8> for Z { fn from(n: u8) -> Self { Self { n } } } // =Z.n
pub enum E { One, Two(Z) }
impl E { fn f(&self) {
  match self { Self::One => {}, Self::Two(z) => z.run() } } } // =E.One =Z.run
""",
        "src/u.rs": """
use crate::a::{self, E::*, Run, W, Z, Fast};
use crate::Alias;
use std::sync::{Arc, Mutex};
async fn f(w: W, m: Arc<Mutex<Z>>, fs: &[Box<dyn Fast>], i: impl Run) {
    w.run(); // =Z.run
    w.0.run(); // =Z.run
    m.lock().unwrap().run(); // =Z.run
    for f in fs { f.run() } // =Run.run ~A.run
    i.run(); // =Run.run ~A.run
    let x = Alias::default();
    x.run(); // =A.run
    Run::run(&x); // =Run.run ~A.run
    <a::A as Run>::run(&x); // =A.run =Run.run
    Z::run(&x.z); // =Z.run
    let y = a::A { n: 1, ..x }; // =A.n
    Z::load().await?.run(); // =Z.run
    let e = One; // =E.One
    let Some(q) = Some(Z::new()) else { return };
    println!("{}", q.n); // =Z.n
    Z::from(1).run(); // =Z.run
    let v: Vec<_> = fs.iter().map(|_| Z::new()).collect();
    v[0].run(); // ?Z.run ?A.run ?Run.run
}
""",
        "tests/t.rs": """
use m::a::Z;
#[test]
fn t() { Z::new().run(); } // =Z.run
""",
    },
    "java forms": {
        "a/Run.java": """
package a;
public interface Run { void run(); default void twice() { run(); } } // =Run.run ~A.run ~Plain.run
""",
        "a/Plain.java": """
package a;
public class Plain { public void run() {} }
""",
        "a/Joined.java": """
package a;
public class Joined extends Plain implements Run {}
""",
        "a/A.java": """
package a;
public class A implements Run {
  public static final int MAX = 1;
  public static A make() { return new A(); }
  public void run() {} // ^Run.run
  int n;
  class In { void go() { n++; A.this.run(); } } // =A.n =A.run
  public static class Builder { public Builder a() { return this; } public A build() { return null; } }
}
""",
        "b/U.java": """
package b;
import static a.A.make; // =A.make
import static a.A.*;
import java.util.*;
import java.util.stream.*;
import a.*;
class U {
  void f(Object o, Map<String, List<A>> m, Optional<A> op) {
    make().run(); // =A.make =A.run
    int x = MAX; // =A.MAX
    if (o instanceof A one) one.run(); // =A.run
    m.forEach((k, v) -> v.get(0).run()); // =A.run
    op.ifPresent(A::run); // =A.run
    new A.Builder().a().build().run(); // =A.run
    a.A.make(); // =A.make
    m.get("").stream().collect(Collectors.toList()).get(0).run(); // =A.run
    new Joined().run(); // =Plain.run
  }
}
""",
        "b/K.kt": """
package b
import a.A
fun k() { A.make().run() } // =A.make =A.run
""",
        "a/Made.java": """
package a;
@Getter class Made implements java.io.Serializable {
  A a;
  void f(Made made) { made.getA().run(); } // ?A.run ?Run.run ?Plain.run
}
""",
    },
    "kotlin forms": {
        "a/M.kt": """
package a
interface Run { val size: Int
  fun go() }
class A(override val size: Int) : Run { // ^Run.size
  override fun go() {} // ^Run.go
  operator fun get(i: Int): Z = Z()
  infix fun with(z: Z): Z = z
  val lazyZ by lazy { Z() }
  lateinit var late: Z
}
class Z { fun go() {} }
object One { fun go() {} }
data class P(val z: Z, val n: Int)
sealed class S { data class L(val z: Z) : S()
  object R : S() }
class Row(all: List<Z>) : List<Z> by all {
  fun own() {}
}
fun build(f: A.() -> Unit) {}
""",
        "b/U.kt": """
package b
import a.*
import a.Z as Zed
fun f(a: A?, p: P, s: S, d: Row, m: Map<String, Z>) {
  a?.go() // =A.go
  a!!.lazyZ.go() // =Z.go
  a[0].go() // =Z.go
  val w = a with Zed(); w.go() // =Z.go =A.with
  for ((i, one) in d.withIndex()) one.go() // =Z.go
  d.own() // =Row.own
  One.go() // =One.go
  val (z, n) = p // =P.n
  z.go() // =Z.go
  p.copy(n = 2) // =P.n
  when (s) { is S.L -> s.z.go() // =Z.go
    else -> {} }
  build { go() } // =A.go
  a?.let { it.late.go() } // =Z.go
  with(a) { size } // =A.size
  for ((k, v) in m) v.go() // =Z.go
  m.forEach { (k, v) -> v.go() } // =Z.go
  listOf(Zed()).forEach(Zed::go) // =Z.go
}
fun g(one: Any, two: Any) {
  require(one is Zed)
  one.go() // =Z.go
  two as Zed
  two.go() // =Z.go
}
""",
    },
    "csharp forms": {
        "P.csproj": '<Project Sdk="Microsoft.NET.Sdk"></Project>\n',
        "M.cs": """
namespace P.M {
public interface IRun { void Go(); int Size { get; } }
public class A : IRun {
  void IRun.Go() {} // ^IRun.Go
  public int Size => 1; // ^IRun.Size
  public event System.EventHandler Done;
  public static A Make() => new();
  public bool Try(out Z z) { z = null; Done?.Invoke(this, null); return true; } // =A.Done
}
public class Z(int n) { public void Go() {} public Z Z2 { get; init; } }
public record R(int N);
public enum E { One }
public struct V { public int X, Y; }
}
""",
        "U.cs": """
using static P.M.A;
using P.M;
using Zed = P.M.Z;
namespace P;
partial class U(Z given) {
  Z Z { get; }
  void F(IRun r, R rec, E e, Dictionary<string, Z> d, List<Z> zs) {
    r.Go(); // =IRun.Go ~A.Go ~Plain.Go
    Make().Done += null; // =A.Done =A.Make
    if (A.Make().Try(out var z)) z.Go(); // =Z.Go =A.Make
    given.Go(); // =Z.Go
    Z.Go(); // =Z.Go
    new Zed(1).Go(); // =Z.Go
    var q = rec with { N = 2 }; // =R.N
    new R(N: 1); // =R.N
    var s = e switch { E.One => 1 }; // =E.One
    nameof(V.Y); // =V.Y
    if (d.TryGetValue("", out var f)) f.Go(); // =Z.Go
    foreach (var (k, v) in d) v.Go(); // =Z.Go
    var l = from x in zs select x.Z2; // =Z.Z2
    Z t = new(1) { Z2 = null }; // =Z.Z2
    using var u = new Z(1);
    u.Go(); // =Z.Go
    $"{r.Size}"; // =IRun.Size ~A.Size
  }
}
""",
        "Both.cs": """
using P.M;
namespace First { class Other : IRun {} }
namespace P { partial class U { void G() { Z.Go(); } } } // =Z.Go
""",
        "Joined.cs": """
namespace P.M;
class Plain { public void Go() {} }
class Joined : Plain, IRun {}
""",
    },
}
