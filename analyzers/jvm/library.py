"""The types of Java's and Kotlin's libraries that pass types on."""

from ...core.code.expressions import EVERY_TYPE, UNKNOWN, Either, Variable
from ..library import (
    ENTRY,
    MAPPING,
    PLAIN,
    SAME,
    SEQUENCE,
    WRAPPER,
    K,
    T,
    U,
    V,
    callable_type,
    define,
    function,
    library_type,
    named,
    of,
)

_R = Variable("R", UNKNOWN)
CLASS = define(library_type("Class", T), {"cast newInstance": function(T), "java": SAME})
_LIST = define(
    library_type("List", T, base=of(SEQUENCE, T)),
    {
        "of": function(U, of(SEQUENCE, U)),
        "copyOf": function(of(SEQUENCE, U), of(SEQUENCE, U)),
        "collect": function(UNKNOWN),
    },
)
_MAP = define(
    library_type("Map", K, V, base=of(MAPPING, K, V)),
    {"forEach": function(function(K, V, PLAIN), PLAIN)},
)
_OPTIONAL = define(library_type("Optional", T, base=of(WRAPPER, T)), {"of ofNullable": function(U, of(WRAPPER, U))})
_SAME_AS_GIVEN = function(U, U)
_HELPERS = define(
    library_type("helpers"),
    {
        "requireNonNull checkNotNull copyOf unmodifiableList unmodifiableSet unmodifiableMap stream": _SAME_AS_GIVEN,
        "asList singletonList singleton": function(U, of(SEQUENCE, U)),
    },
)

JAVA = named(
    {
        "List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet "
        "SortedSet NavigableSet EnumSet Collection Iterable "
        "Iterator ListIterator Queue Deque ArrayDeque PriorityQueue BlockingQueue Stack Vector Stream "
        "CopyOnWriteArrayList ImmutableList ImmutableSet AbstractList "
        "MutableList MutableSet Sequence Array Flow": _LIST,
        "Map HashMap LinkedHashMap TreeMap SortedMap NavigableMap EnumMap IdentityHashMap WeakHashMap ConcurrentMap "
        "ConcurrentHashMap ImmutableMap MutableMap": _MAP,
        "Entry": ENTRY,
        "Optional": _OPTIONAL,
        "Future CompletableFuture CompletionStage AtomicReference "
        "ThreadLocal WeakReference SoftReference Deferred": WRAPPER,
        "Class KClass": CLASS,
        "Objects Arrays Collections Preconditions": _HELPERS,
        "requireNonNull checkNotNull requireNotNull spy verify": _SAME_AS_GIVEN,
        "mock": function(of(CLASS, U), U),
        "Function": callable_type(T, _R, names="apply"),
        "BiFunction": callable_type(K, V, _R, names="apply"),
        "UnaryOperator": callable_type(T, T, names="apply"),
        "Consumer Predicate": callable_type(T, PLAIN, names="accept test"),
        "BiConsumer BiPredicate": callable_type(K, V, PLAIN, names="accept test"),
        "Supplier Callable Provider": callable_type(T, names="get call"),
        "Comparator": callable_type(T, T, PLAIN, names="compare"),
    }
)
_SCOPE_FUNCTIONS = {
    "let use": function(function(SAME, U), U),
    "also takeIf takeUnless": function(function(SAME, PLAIN), SAME),
    "apply": function(function(PLAIN, receiver=SAME), SAME),
    "run": function(function(U, receiver=SAME), U),
    "copy": function(SAME),
}
_KOTLIN_MAP = define(
    library_type("Map", K, V, base=of(MAPPING, K, V)),
    {
        "values": of(SEQUENCE, V),
        "keys": of(SEQUENCE, K),
        "entries": of(SEQUENCE, of(ENTRY, K, V)),
        "map mapNotNull": function(function(of(ENTRY, K, V), U), of(SEQUENCE, U)),
        # The function may take one entry, or a key and a value.
        "forEach": function(function(Either((of(ENTRY, K, V), K)), V, PLAIN), PLAIN),
    },
)
KOTLIN = JAVA | named(
    {
        "listOf mutableListOf setOf mutableSetOf arrayOf sequenceOf emptyList listOfNotNull": function(
            U, of(SEQUENCE, U)
        ),
        "Map MutableMap HashMap LinkedHashMap ConcurrentHashMap": _KOTLIN_MAP,
        "lazy run remember": function(function(U), U),
        "with": function(T, function(U, receiver=T), U),
        EVERY_TYPE: define(library_type("any"), _SCOPE_FUNCTIONS),
    }
)
