"""Other apps' default rules, read from their source. A profile never changes once it is released."""

import enum

from freecell_service.game.errors import GameError
from freecell_service.game.rules import AutoPlay, Rules
from freecell_service.game.variants import Numbering, Variant


class App(enum.Enum):
    PYSOLFC = enum.auto()
    KPATIENCE = enum.auto()
    AISLERIOT = enum.auto()

    @property
    def numbering(self) -> Numbering:
        """Aisleriot shows no deal numbers, so it gets the usual ones."""
        return {App.PYSOLFC: Numbering.PYSOLFC, App.KPATIENCE: Numbering.KPATIENCE}.get(
            self, Numbering.MICROSOFT
        )

    def rules(self, variant: Variant | str = Variant.FREECELL) -> Rules:
        """Raises `GameError` for the games of another kind, whose rules have been read in no app."""
        if not (variant := Variant.of(variant)).moves_runs:
            raise GameError(f"no app's rules are known for {variant.title}: set the rules themselves")
        if self is App.KPATIENCE:
            return Rules(auto_play=AutoPlay.SAFE, auto_play_at_start=True)
        if self is App.PYSOLFC or variant is Variant.SEAHAVEN_TOWERS:
            return Rules(take_back=True)
        return Rules(auto_play=AutoPlay.RAYMOND)

    def profile(self, variant: Variant) -> dict[str, object]:
        """The options that choosing this app sets."""
        rules = self.rules(variant)
        names = ("take_back", "auto_play", "auto_play_at_start")
        return {"numbering": self.numbering} | {name: getattr(rules, name) for name in names}
