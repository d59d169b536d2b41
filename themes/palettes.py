"""The colours. Each palette names them for what they mean; `core.legend` gives the same things a glyph and a word."""

from dataclasses import dataclass
from functools import cached_property

from rich.style import Style
from textual.theme import Theme


@dataclass(frozen=True, eq=False)
class Palette:
    name: str
    dark: bool
    background: str
    panel: str
    cursor: str
    border: str
    text: str
    muted: str
    accent: str
    declared: str
    discovered: str
    inferred: str
    memory: str
    violation: str
    behind: str
    ahead: str

    @cached_property
    def styles(self) -> dict[str, Style]:
        """The styles by the names that rows use: every key of the legend, and a few for plain text."""
        meanings = (
            (self.text, "text"),
            (self.muted, "muted tests info notes unchecked waived"),
            (self.accent, "accent changed"),
            (self.declared, "declared backed unverifiable relation types"),
            (self.discovered, "discovered added staged holds kept cycle-shrank cycle-gone"),
            (self.inferred, "inferred"),
            (self.memory, "memory review"),
            (self.violation, "banned reversed error breaks violations removed broken"),
            (self.behind, "undeclared warning may-break behind not-loaded problems doubtful unconfirmed"),
            (self.behind, "cycle-new cycle-grew signature"),
            (self.ahead, "unbacked ahead"),
        )
        styles = {name: Style(color=colour) for colour, names in meanings for name in names.split()}
        return styles | {
            "": styles["text"],
            "strong": Style(color=self.text, bold=True),
            "key": Style(color=self.accent, bold=True),
            "chosen": Style(reverse=True),
            "underlined": Style(underline=True),
            "rule": Style(color=self.border),
            "added-words": Style(color=self.discovered, reverse=True),
            "removed-words": Style(color=self.violation, reverse=True),
        }

    @property
    def theme(self) -> Theme:
        return Theme(
            name=self.name,
            dark=self.dark,
            primary=self.accent,
            accent=self.accent,
            foreground=self.text,
            background=self.background,
            surface=self.background,
            panel=self.panel,
            error=self.violation,
            warning=self.behind,
            success=self.discovered,
            variables={
                "border": self.accent,
                "border-blurred": self.border,
                "text-muted": self.muted,
                "scrollbar": self.border,
                "scrollbar-background": self.background,
                "block-cursor-background": self.cursor,
                "block-cursor-foreground": self.text,
            },
        )


DARK = Palette(
    "dark",
    dark=True,
    background="#14171f",
    panel="#1e232e",
    cursor="#2a3347",
    border="#414a60",
    text="#dde2ec",
    muted="#99a3b8",
    accent="#7fd1e0",
    declared="#86b4ff",
    discovered="#8ad4a0",
    inferred="#d3a6ff",
    memory="#d6c29a",
    violation="#ff8a8f",
    behind="#f2c260",
    ahead="#f5a3d0",
)
LIGHT = Palette(
    "light",
    dark=False,
    background="#fcfcfa",
    panel="#eff1f3",
    cursor="#dde6f3",
    border="#b3bac6",
    text="#20252e",
    muted="#586273",
    accent="#00687a",
    declared="#1a56c4",
    discovered="#176e36",
    inferred="#7538c2",
    memory="#735c22",
    violation="#bd1c2b",
    behind="#8a5500",
    ahead="#a82874",
)
# Blue against orange and yellow, with no red against green; hues that may merge differ in lightness.
COLOUR_BLIND = Palette(
    "colour-blind",
    dark=True,
    background="#101214",
    panel="#1c1f23",
    cursor="#282d34",
    border="#4a5058",
    text="#eceef0",
    muted="#a0a6ae",
    accent="#bfe3fa",
    declared="#56b4e9",
    discovered="#f4f4f4",
    inferred="#cfa0c0",
    memory="#b9b08c",
    violation="#ff8330",
    behind="#f0e442",
    ahead="#a9a4ff",
)
PALETTES = {palette.name: palette for palette in (DARK, LIGHT, COLOUR_BLIND)}
