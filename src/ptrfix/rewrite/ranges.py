"""Choose the rewrites of a rule that are right on a range of releases."""

from collections.abc import Sequence

from ptrfix.cpp.text.files import SourceFile
from ptrfix.llvm.releases import OLDEST, Releases, Target, describe
from ptrfix.rewrite.inclusion import takes_includes
from ptrfix.rewrite.refusals import Refusal
from ptrfix.rewrite.settings import Settings
from ptrfix.rules.schema import Rewrite, Rule


def rewrites_for(
    rule: Rule, releases: Releases, target: Target, settings: Settings, file: SourceFile
) -> Sequence[Rewrite] | Refusal:
    """Best first. A helper of the compat header is the last resort."""
    breaks, on = any(rule.breaks_on(each, target) for each in releases), describe(releases)
    working = [
        each
        for each in rule.rewrites
        if all(each.works_on(release, target) for release in releases)
        # A spelling that later releases drop is no gain unless the old one breaks.
        and (breaks or each.validity.last is None)
    ]
    working = [_doubted(each, releases) for each in working]
    if not breaks:
        is_known = min(releases) >= OLDEST  # code that works is not worth a risk
        working = [e._replace(conditions=e.conditions + e.worthwhile) for e in working if is_known]
    if plain := [each for each in working if not each.compat]:
        return plain
    if not breaks:
        return Refusal(f"it is fine on {on}")
    lack = f"no one spelling is right on {on}"
    if not working:
        return Refusal(lack if rule.rewrites else "")
    if settings.compat_header is None:
        return Refusal(f"{lack}; --compat-header would supply one")
    if not takes_includes(file):
        return Refusal(f"{lack}, and this fragment has no place to include the compat header")
    return working


def _doubted(rewrite: Rewrite, releases: Releases) -> Rewrite:
    floor = min(releases)
    if rewrite.unsafe or floor >= rewrite.checked_from or (rewrite.validity.first or 1) > 1:
        return rewrite
    return rewrite._replace(unsafe=f"it is not known whether LLVM {floor} has the new spelling")
