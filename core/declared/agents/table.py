"""How each agent loads its instruction files. `setups.py` has what driftmap adds to its settings."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, get_args

When = Literal["always", "on-read", "on-request"]
WHENS: tuple[When, ...] = get_args(When)
GlobStyle = Literal["gitignore", "any-depth", "from-root"]
"""How a rule's globs match. Under `from-root`, `*.py` matches only at the top, and under the others at any depth."""


class Trigger(NamedTuple):
    """How a rule's front matter says when the rule loads."""

    globs_key: str
    style: GlobStyle
    without_globs: When
    is_yaml: bool = True
    """Whether the agent drops front matter that is not YAML."""
    mode_key: str = ""
    modes: Mapping[str, When] = {"": "on-read"}
    """When the rule loads for each value of `mode_key`, and for none. `on-read` leaves it to the globs."""


class FileKind(NamedTuple):
    name: str
    """Its path from the directory that it governs. For a folder of rules, the folder's."""
    endings: tuple[str, ...] = ()
    """For a folder of rules, how the names of the files end that count in it, at any depth."""
    skips: tuple[str, ...] = ()
    """The subfolders that hold something other than rules."""
    trigger: Trigger | None = None
    loads_below: bool = True
    """Whether one below the working directory loads when a file there is read. Those at or above it always can."""
    yields_to: tuple[str, ...] = ()
    """The names of the files that are read in its place where the same directory has one."""
    is_switched_off_from_above: bool = False
    """Whether one of those at or above the working directory turns off this kind everywhere."""
    is_fallback: bool = False
    """Whether it is an ordinary document wherever it yields."""
    has_imports: bool = True
    """Whether an agent that follows imports does so in this kind."""


class AgentSettings(NamedTuple):
    """A file at the root by which a repository changes what an agent loads. Keys are dotted."""

    path: str
    names_keys: tuple[str, ...]
    are_names_fallbacks: bool = False
    """Whether the names come after the usual ones, rather than beside them."""
    limit_key: str = ""


class Agent(NamedTuple):
    name: str
    title: str
    checked: str
    """What this row was checked against."""
    files: tuple[FileKind, ...]
    skill_folders: tuple[str, ...] = ()
    command_folders: tuple[str, ...] = ()
    subagent_folders: tuple[str, ...] = ()
    program_settings: tuple[str, ...] = ()
    """The files at the root that give it hooks or MCP servers to run."""
    signs: tuple[str, ...] = ()
    """The files and folders that show a repository to be set up for it."""
    false_signs: tuple[str, ...] = ()
    """The files in those folders that belong to another product."""
    import_hops: int = 0
    """How far it follows `@path` imports."""
    unimportable: tuple[str, ...] = ()
    """The extensions of the files that it will not import."""
    asks_before_outside_imports: bool = False
    """Whether a person must first allow an import, or a linked rule, from outside the working directory."""
    drops_comments: bool = False
    """Whether front matter and block comments are left out, so that a file with nothing else counts as absent."""
    total_bytes: int | None = None
    """How much it takes of all its files together."""
    rule_characters: int | None = None
    """How much it takes of one rule."""
    reads_deep_skills: bool = True
    needs_skill_description: bool = False
    """Whether it is known to ignore a skill that has no description."""
    needs_skill_name: bool = False
    mends_front_matter: bool = False
    """Whether it is known to load a skill with a value that YAML would need in quotes."""
    settings: AgentSettings | None = None

    def is_called(self, given: str) -> bool:
        """Tell whether a person's word is its name or title, as `claude-code` is."""
        return " ".join(given.lower().replace("-", " ").split()) in (self.name, self.title.lower())


AGENTS_MD = "AGENTS.md"
_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md")
_DOCUMENTATION = "its documentation of 2026-12-25"
_CURSOR_MODES: Mapping[str, When] = {"true": "always", "false": "on-read", "": "on-read"}
_WINDSURF_MODES: Mapping[str, When] = {
    "always_on": "always",
    "glob": "on-read",
    "model_decision": "on-request",
    "manual": "on-request",
    "": "on-request",
}
_WINDSURF_TRIGGER = Trigger("globs", "any-depth", "on-request", False, "trigger", _WINDSURF_MODES)
_CLAUDE_RULES = FileKind(".claude/rules", (".md",), trigger=Trigger("paths", "gitignore", "always"))
_CLINE_TRIGGER = Trigger("paths", "from-root", "always")

CLAUDE = Agent(
    "claude",
    "Claude Code",
    "version 2.1.358",
    (
        *map(FileKind, _CLAUDE_FILES),
        _CLAUDE_RULES,
        FileKind(AGENTS_MD, yields_to=_CLAUDE_FILES, is_switched_off_from_above=True),
        FileKind(".claude/AGENTS.md", yields_to=_CLAUDE_FILES, is_switched_off_from_above=True),
    ),
    skill_folders=(".claude/skills",),
    command_folders=(".claude/commands",),
    subagent_folders=(".claude/agents",),
    program_settings=(".claude/settings.json", ".mcp.json"),
    signs=("CLAUDE.md", ".claude"),
    import_hops=4,
    unimportable=(".mdc", ".mdx", ".markdown", ".png", ".jpg", ".svg", ".pdf"),
    asks_before_outside_imports=True,
    drops_comments=True,
    mends_front_matter=True,
    reads_deep_skills=False,
)
CODEX = Agent(
    "codex",
    "Codex",
    "version 0.177.3",
    (
        FileKind("AGENTS.override.md", loads_below=False),
        FileKind(AGENTS_MD, loads_below=False, yields_to=("AGENTS.override.md",)),
    ),
    skill_folders=(".agents/skills", ".codex/skills"),
    program_settings=(".codex/config.toml", ".codex/hooks.json"),
    signs=("AGENTS.override.md", ".codex"),
    total_bytes=32 * 1024,
    mends_front_matter=True,
    needs_skill_description=True,
    settings=AgentSettings(".codex/config.toml", ("project_doc_fallback_filenames",), True, "project_doc_max_bytes"),
)
GEMINI = Agent(
    "gemini",
    "Gemini CLI",
    "version 0.72.0",
    (FileKind("GEMINI.md"),),
    skill_folders=(".gemini/skills", ".agents/skills"),
    command_folders=(".gemini/commands",),
    subagent_folders=(".gemini/agents",),
    program_settings=(".gemini/settings.json",),
    signs=("GEMINI.md", ".gemini"),
    # These are for Gemini Code Assist, which reviews pull requests.
    false_signs=("config.yaml", "styleguide.md"),
    import_hops=5,
    reads_deep_skills=False,
    needs_skill_name=True,
    mends_front_matter=True,
    settings=AgentSettings(".gemini/settings.json", ("context.fileName", "contextFileName")),
)
AGENTS = (
    CLAUDE,
    CODEX,
    Agent(
        "copilot",
        "Copilot",
        "its CLI, version 1.0.102",
        (
            FileKind(".github/copilot-instructions.md", loads_below=False),
            FileKind(
                ".github/instructions",
                (".instructions.md",),
                trigger=Trigger("applyTo", "from-root", "on-request"),
                loads_below=False,
                has_imports=False,
            ),
            FileKind(AGENTS_MD),
            *map(FileKind, _CLAUDE_FILES),
            FileKind("GEMINI.md", has_imports=False),
            _CLAUDE_RULES._replace(loads_below=False, has_imports=False),
        ),
        skill_folders=(".github/skills", ".claude/skills", ".agents/skills"),
        command_folders=(".github/prompts",),
        subagent_folders=(".github/agents",),
        program_settings=(".vscode/mcp.json",),
        import_hops=8,
    ),
    Agent(
        "cursor",
        "Cursor",
        _DOCUMENTATION,
        (
            FileKind(AGENTS_MD),
            FileKind(".cursorrules", loads_below=False),
            FileKind(
                ".cursor/rules",
                (".mdc",),
                trigger=Trigger("globs", "any-depth", "on-request", False, "alwaysApply", _CURSOR_MODES),
            ),
        ),
        skill_folders=(".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"),
        command_folders=(".cursor/commands",),
        subagent_folders=(".cursor/agents",),
        program_settings=(".cursor/hooks.json", ".cursor/mcp.json"),
    ),
    GEMINI,
    Agent(
        "windsurf",
        "Windsurf",
        _DOCUMENTATION,
        (
            FileKind(AGENTS_MD),
            FileKind(".windsurfrules", loads_below=False),
            FileKind(".windsurf/rules", (".md",), trigger=_WINDSURF_TRIGGER),
            FileKind(".devin/rules", (".md",), trigger=_WINDSURF_TRIGGER),
        ),
        command_folders=(".windsurf/workflows",),
        rule_characters=12_000,
    ),
    Agent(
        "cline",
        "Cline",
        _DOCUMENTATION,
        (
            FileKind(".clinerules", loads_below=False),
            FileKind(".clinerules", (".md", ".txt"), ("workflows", "hooks", "skills"), _CLINE_TRIGGER, False),
            FileKind(".cline/rules", (".md", ".txt"), trigger=_CLINE_TRIGGER, loads_below=False),
            *(FileKind(name, loads_below=False) for name in (".cursorrules", ".windsurfrules", AGENTS_MD)),
        ),
        command_folders=(".clinerules/workflows",),
    ),
    Agent(
        "opencode",
        "opencode",
        "its source and documentation",
        (FileKind(AGENTS_MD), FileKind("CLAUDE.md", yields_to=(AGENTS_MD,))),
        skill_folders=(".opencode/skills", ".opencode/skill", ".claude/skills", ".agents/skills"),
        command_folders=(".opencode/commands", ".opencode/command"),
        subagent_folders=(".opencode/agents", ".opencode/agent"),
        program_settings=("opencode.json", "opencode.jsonc"),
    ),
)
SKILL_FILE = "SKILL.md"
SKILL_FOLDERS = tuple(dict.fromkeys(folder for agent in AGENTS for folder in agent.skill_folders))
COMMAND_FOLDERS = tuple(folder for agent in AGENTS for folder in agent.command_folders)
