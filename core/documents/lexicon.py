"""The one list of English phrases that the readers of prose know, each with its tags.

Readers and checks ask for tags, so a synonym that is added here counts everywhere. A word with no synonym needs no tag.
"""

from typing import Literal

MeaningTag = Literal[
    "negation",  # not, never
    "advice",  # avoid: a negation that stops short of forbidding
    "depending",  # import, depend
    "using",  # use, call: a dependency that need not be an import
    "inbound",  # used by
    "other-time",  # removed, planned
    "changing",  # legacy, will: hints of another time, which leave a rule or a dependency in force
    "bygone",  # was, replaced: what stands near it may be gone, and the sentence true
    "finished",  # has been: what follows is part of an account of the past, which no later change makes untrue
    "displaced",  # instead of: what follows is not to be used
    "absent",  # generated, optional: said of a file that need not be in the tree
    "elsewhere",  # another repository, a branch
    "example",  # such as
    "creation",  # create, add
    "condition",  # if, when
    "qualifier",  # in new code: narrows a rule, unless it is part of a reason
    "exception",  # unless: narrows a rule wherever it stands
    "reason",  # because
    "alternative",  # instead
    "self",  # this package
    "protocol",  # method, endpoint: a name with a slash may be one of these
    "lists-names",  # Exports: as a label, it heads a list of names and not of files
]
"""What the words say about the things that a sentence names. A statement keeps these."""

GrammarTag = Literal[
    "obligation",  # must; with a negation it makes an order
    "order",  # must, never, always: an instruction that leaves no choice
    "permission",  # may
    "modal",  # will: hints at another time only in a rule
    "locating",  # defined, lives: leads from a name to the file that has it
    "auxiliary",  # is, to, directly: stands inside a predicate and adds nothing to it
    "passive",  # imported
    "relying",  # builds on: states a dependency wherever the sentence stands
    "other-action",  # edit, bypass: forbidding it says nothing about imports
    "quantifier",  # no, nothing
    "refusal",  # no, a cross: in a table's cell, it only answers the question of its column
    "nothing",  # none: the whole of an empty list
    "placeholder",  # tbd
    "only",
    "widening",  # even, included: what it names is covered too
    "contrast",  # but
    "joiner",  # a comma, and, or
    "break",  # punctuation that is stronger than a comma
    "preposition",
    "filler",  # the, anything, from: leads up to a name
    "pronoun",  # it, we
    "it",  # a pronoun that stands alone, so that its clause has a verb too
    "unit",  # module: what a directory calls itself
    "parts",  # modules: as a heading, it introduces several parts
    "part",  # frontend: what one part of a repository is often called
    "audience",  # tests: as a label, it limits who is meant
    "rules",  # constraints: heads rules for the whole directory, whatever adjective stands before it
    "general",  # overview, important: heads no part in particular
    "list-title",  # dependencies
    "internal",  # workspace, direct: qualifies a list's title and leaves it the list of dependencies
    "third-party",
    "aside",  # see, run: what follows is mentioned and not depended on
    "sending",  # see, follow: sends the reader to another page
    "instructions",  # guide, conventions: what such a page may be
    "owner",
    "no-import",  # over HTTP, as a subprocess: a use that leaves no import behind
    "data",  # fields: under it, an owner is a field of a record
    "standard-library",
    "everything",  # anything: a ban on it leaves only what is excepted
    "other",  # other, external: all but the code that is spoken of
    "mutual",  # each other
    "cycle",
    "layering",  # layers
    "one-way",  # direction, inward: said of dependencies, it tells what arrows mean
    "downward",  # top to bottom
    "upward",  # bottom to top
    "route",  # through
    "inside",  # in, within
    "agent",  # by, from: leads to the importer in a passive sentence
    "typing",  # types: a rule that mentions them probably lets them be imported
    "loading",  # at module level: a rule that says so lets a function import what it likes
    "importing-self",  # import this: a verb, with the contract's directory as its target
    "outside",  # outside: what follows is the one part that is not meant
    "flowing",  # flow, point: what dependencies do along a chain of arrows
]
"""What the words do in a sentence or a label."""

Tag = MeaningTag | GrammarTag

_UNITS = "module|package|crate|directory|folder|code|project"
_SELVES = f"{_UNITS}|layer|library|component|service|app|boundary|subsystem|plugin|feature"
_CHANNELS = "http|https|grpc|rpc|json-rpc|ipc|rest|graphql|stdio|websocket|websockets"
_FULFILS = "implement|implements|satisfy|satisfies"
_INTERFACES = "interface|interfaces|protocol|protocols"

LEXICON: dict[tuple[Tag, ...], str] = {
    ("negation",): "not, neither, doesn't, didn't, isn't, aren't, wasn't, won't, hasn't, haven't, has no",
    ("negation", "obligation"): "cannot, can't",
    ("negation", "obligation", "order"): """don't, dont, don'ts, mustn't, shouldn't, forbidden, banned, prohibited,
        disallowed, off-limits, off limits, under no circumstances""",
    ("negation", "obligation", "refusal", "order"): "never",
    ("negation", "obligation", "refusal", "quantifier"): "no",
    ("refusal",): "false",
    ("negation", "obligation", "quantifier", "nothing"): "nothing, none",
    ("negation", "advice"): "avoid, discouraged, try|prefer not to, anti-pattern|anti-patterns, anti patterns",
    ("negation", "using"): "free|independent|clear of, free|independent|isolated|decoupled|away from",
    ("negation", "other-time"): "no longer",
    ("negation", "absent"): "not committed|implemented|exist, doesn't|don't exist, nonexistent, non-existent",
    ("negation", "absent", "exception"): "not yet",
    ("obligation",): "should, do",
    ("obligation", "order"): "must, shall",
    ("order",): "mandatory",
    ("auxiliary", "order"): "always",
    ("permission",): "may, can, allowed, permitted, ok, okay",
    ("auxiliary",): """is, are, be, does, have, take, introduce, ever, indirectly, still, strictly,
        absolutely, please, at all, anywhere, in any form|way, under any circumstances, at any time|cost,
        for any reason, no|without exception|exceptions, as well, also, directly""",
    ("auxiliary", "preposition"): "to",
    ("auxiliary", "creation"): "add",
    ("auxiliary", "internal"): "direct",
    ("depending",): "import, importing, depending, create|creating|adding a|any dependency|dependencies",
    ("depending", "qualifier"): "deep-import, deep-importing, cross-import",
    ("depending", "lists-names"): "imports",
    ("depending", "passive"): "imported",
    ("depending", "list-title"): "dependency, dependencies, deps, imports from, runtime dependencies|deps",
    ("depending", "list-title", "relying"): "depend, depends",
    ("using",): """uses, using, call, calls, calling, need, needs, require, requires, reference, references, access,
        touch, reach, reach into, include, includes, consume, consumes, pull in, write|talk to""",
    ("using", "alternative"): "use",
    ("using", "passive"): "used, called, referenced, accessed",
    ("using", "relying"): "rely, relies, build|builds|built on|upon, builds|built only|directly on|upon",
    ("inbound",): """consumed|required|needed|loaded by, depended, depended on|upon, depended on|upon by, dependent,
        dependents, importer, importers, downstream, inbound, incoming, afferent, reverse, ←,
        export|exports|exported|expose|exposes|exposed|provide|provides|provided to""",
    ("inbound", "self"): "→ this, use|uses|call|calls|consume|consumes this|us",
    (
        "inbound",
        "self",
        "importing-self",
    ): "depend|depends on|upon this|us, import|imports from this|us, import|imports this|us",
    ("inbound", "audience"): "consumer, consumers, caller, callers",
    ("inbound", "depending", "passive"): "imported by",
    ("inbound", "using", "passive"): "used|called by",
    ("other-time",): """former, formerly, previously, removed, deleted, obsolete, superseded, historical, planned,
        future, proposed, roadmap, old|previous|legacy rule|rules""",
    ("other-time", "placeholder"): "todo",
    ("changing",): "legacy, old, moved, renamed, used to",
    ("changing", "modal"): "will, would",
    ("bygone", "finished"): "was, were, has|have|had been",
    ("bygone",): """had, gone, dropped, retired, replaced, replaces, replacing, replacement, supersedes,
        migrated, migrating, earlier, previous, originally, anymore, exist""",
    ("displaced",): "over, vs, versus, wrong, bad, incorrect",
    ("displaced", "alternative"): "instead of, rather than, in place of",
    ("locating",): """defined, declared, implemented, located, lives, live, found, function, functions, helper, helpers,
        class, classes, constant, constants, macro, trait, interface, enum, fixture, decorator""",
    ("changing", "audience"): "deprecated",
    ("locating", "protocol"): "method, methods",
    ("protocol",): "rpc, json-rpc, endpoint, endpoints, url, urls, request, requests, notification, notifications",
    ("absent",): """generated, auto-generated, created, optional, ignored, gitignored, git-ignored,
        if|when present|any|needed|enabled|exists, if it exists""",
    ("elsewhere",): """branch, branches, branching, ignore, ignores, separate|other|another|upstream repo|repository,
        separate|other|another|upstream * repo|repository, repo's, repository's""",
    ("example",): "e.g, eg, such as, like, for example|instance",
    ("example", "audience"): "example, examples",
    ("creation",): """create, creates, creating, creation, generate, generates, generating, write, writes, written,
        emit, emits, emitted, output, outputs, produce, produces, produced, adding, new,
        copy|save|saved|saves|download to|into|as, copy|save it|them to|into|as""",
    ("lists-names",): "runtime, naming, artifact, artifacts",
    ("lists-names", "aside"): "export, exports",
    ("condition",): "if",
    ("condition", "preposition"): "when, whenever, where, while, until, once",
    ("qualifier", "loading"): """top-level, module-level, top|module level, module scope, at import time,
        static|eager import|imports, eagerly, statically""",
    ("qualifier", "typing"): "type-only, type|value|runtime import|imports, as a value, as values",
    ("qualifier",): """production code, as a rule|default,
        mostly, usually, generally, normally, typically, ideally, preferably, by default, going forward, from now on""",
    ("qualifier", "creation"): "new code|files|modules|imports|work",
    ("exception",): """except, excepted, excepting, exception, exceptions, unless, other than, apart|aside from,
        save for, barring, excluding, excluded, exempt, grandfathered, however, though, although, yet, for now, so far,
        at present, for the moment, for the time being, if|where|when|whenever|wherever possible|avoidable,
        as far|much as possible, as long as, applies|apply only, only applies, this applies, not|doesn't apply,
        is|are allowed|permitted|fine|ok|okay|acceptable|tolerated, is|are still allowed|permitted|fine|ok|okay""",
    ("reason",): """because, since, as, so, otherwise, due to, in order to, to keep|prevent, for * reasons,
        for speed|performance|safety|security|portability|testability|maintainability|simplicity|clarity|isolation""",
    ("reason", "widening"): "even, not even, including, in particular, especially",
    ("widening",): "included, too, count, counts",
    ("reason", "negation", "advice"): "to avoid",
    ("alternative",): "instead, rather, prefer",
    ("alternative", "route"): "through, via",
    ("self",): f"here, this {_SELVES}, this * {_SELVES}, the current {_SELVES}",
    ("other-action",): """edit, editing, hand-edit, modify, modifying, change, commit, delete, remove, rename, move,
        put, place, bypass, bypassing, skip, duplicate, reimplement, forget""",
    ("other-action", "aside"): "update, updates, updating",
    ("nothing",): "n/a, leaf, nobody, no one",
    ("placeholder",): "tbd, unknown, unassigned, string",
    ("only",): "only, solely, exclusively",
    ("contrast",): "but, without",
    ("contrast", "outside"): "outside, beyond",
    ("joiner",): "and, or, nor, plus, &, +, /",
    ("break",): ";, :, —, (, )",
    ("preposition",): "at, for, with, during, before, after",
    ("preposition", "agent"): "by",
    ("preposition", "mutual"): "across, among, between",
    ("preposition", "filler"): "into, on, upon, of",
    ("preposition", "filler", "agent"): "from",
    ("preposition", "filler", "inside"): "in, inside, within, under",
    ("filler", "everything"): "anything, everything",
    ("filler",): """the, a, an, any, all, either, both, following, what, etc, i.e, namely,
        the|this repo's|repository's, not only""",
    ("pronoun",): "its, we, you, this, that, these, those, which, doing so",
    ("pronoun", "it"): "it, they, them",
    ("unit",): f"{_UNITS}, file, namespace",
    ("unit", "layering"): "layer",
    ("parts",): """modules, packages, crates, directories, folders, files,
        submodules, subpackages, subdirectories, subfolders, sub-modules, sub-packages, sub-directories""",
    ("parts", "part"): "components, services, apps, plugins",
    ("part",): """frontend, front-end, backend, back-end, client, server, ui, api, cli, web, mobile, database, domain,
        component, service, app, library, libraries, plugin, feature, handler, handlers, controller, route, hook,
        worker, script, scripts, docs, python, typescript, javascript, react, rust, java, kotlin""",
    ("audience",): "test, tests, testing, migration, migrations",
    ("rules",): """rule, constraint, constraints, gotcha, gotchas, convention, invariant,
        invariants, guideline, guardrail, guardrails, guard rail|rails, principle, principles, pitfall,
        pitfalls, restriction, restrictions, requirement, requirements, policies, boundary, boundaries,
        prohibitions, laws, commandments, directive, directives, do-not,
        red lines, non-negotiable|non-negotiables, non negotiables,
        do|dos|do's and|& don't|don'ts|donts, do|dos|do's / don't|don'ts""",
    ("rules", "layering", "one-way"): "layer dependency|dependencies",
    ("general",): """pattern, mistake, mistakes, standard, practice, instruction,
        warning, warnings, caution, caveat, caveats, limit, limits, contract, contracts, thing, things,
        agent, agents, ai, do's, dos, responsibility, responsibilities, architecture, architectural, style,
        design, overview, purpose, scope, summary, isolation, hard, general, critical, important,
        global, common, best, strict, golden, coding, working, remember, reminder""",
    ("general", "unit", "layering"): "layers",
    ("general", "layering"): "layering",
    ("layering",): "layered, hierarchy",
    ("general", "one-way"): "direction",
    ("one-way",): "one way|direction, one-way, unidirectional, inward, inwards, downward, downwards",
    ("downward",): """top|highest|high to bottom|lowest|low, top-down, top-to-bottom, highest|outermost|top first,
        outer|outermost to inner|innermost""",
    ("upward",): """bottom|lowest|low to top|highest|high, bottom-up, bottom-to-top, lowest|innermost|bottom first,
        inner|innermost to outer|outermost""",
    ("standard-library",): """stdlib, std, standard|std library|libraries|lib, built-ins, builtins,
        python|go|rust|node|java stdlib|built-ins|builtins, python|go|rust|node|java standard library""",
    ("flowing",): "flow, flows, point, points, go, goes, runs",
    ("other",): "other, another, others",
    ("mutual",): "each other|other's, one another|another's",
    ("cycle",): "circular, cyclic, cyclical, cycle, cycles",
    ("general", "aside"): "note, notes",
    ("general", "internal"): "key, main, core, local, internal",
    ("internal",): "workspace, in-repo, first-party, monorepo, upstream, outbound",
    ("internal", "other"): "sibling",
    ("third-party", "other"): "external",
    ("third-party",): "third-party, third party, 3rd, 3rd-party, pypi, npm, pip",
    ("aside", "flowing"): "run",
    ("aside", "sending"): "see",
    ("sending",): "read, follow, consult, refer, load",
    ("instructions",): "guide, guides, workflow, workflows, procedure, runbook, playbook, contributing, how",
    ("rules", "instructions"): "rules, conventions, guidelines, checklist, policy",
    ("general", "instructions"): "instructions, standards, practices, guidance, patterns, development",
    ("aside",): """install, installs, installed, installing, installation, related, exported, provide,
        provides, expose, exposes, exposed""",
    ("owner",): """owner, owners, maintainer, maintainers, codeowner, codeowners,
        code|team|module|package|primary owner|owners|maintainer|maintainers""",
    ("owner", "passive"): "owned|maintained by",
    ("no-import",): f"""over {_CHANNELS}, over a|the network|socket|wire|queue|bus, subprocess, subprocesses,
        child|separate process, shells|shell out, spawns, spawned, injected, at build|deploy time,
        {_FULFILS} {_INTERFACES}, {_FULFILS} * {_INTERFACES}, {_FULFILS} the|an|its * {_INTERFACES}""",
    ("no-import", "alternative"): f"via|through {_CHANNELS}|reflection, via|through dependency injection",
    ("no-import", "qualifier"): "at runtime, at run time",
    ("no-import", "self"): f"this|we {_FULFILS}, this * {_FULFILS}, implemented here",
    ("data",): """field, fields, column, columns, param, params, parameter, parameters, argument, arguments, option,
        options, props, properties, schema, role, roles, input, inputs, model, models, entity, entities, relations,
        relationships, attribute, attributes, table, tables, struct, structs""",
    ("data", "typing"): "type, types",
}
"""Phrases in lower case, set apart by commas. `a|b` is either word, and `*` is any one word. The longest match wins."""
