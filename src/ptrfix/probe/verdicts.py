"""Turn what the probes of one file recorded into verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ptrfix.cpp.names import scopes
from ptrfix.plan.needs import PLACEHOLDER
from ptrfix.probe.candidates import Candidate
from ptrfix.probe.records import FileEvidence, Found, Observation, id_of
from ptrfix.probe.sites import Asking, Prober, is_open
from ptrfix.rewrite.findings import Status
from ptrfix.rewrite.fixes import Fix
from ptrfix.rewrite.verdicts import Hearing, Verdict
from ptrfix.rules.snippets import Snippet

_MAX_TYPES_NAMED = 6
_MAX_RIVALS_NAMED = 3


@dataclass(frozen=True, eq=False)
class Testimony:
    """A witness that speaks from the evidence, which never makes a site `fixable`."""

    prober: Prober
    evidence: FileEvidence | None  # None if there is some, and all of it is for other content
    _candidates: dict[int, list[Candidate]] = field(default_factory=dict)

    def __call__(self, hearing: Hearing) -> Verdict:
        verdict, offset = hearing.verdict, hearing.question.offset
        if offset is None or verdict.status is Status.KEPT:
            return verdict
        seen = (self.evidence or {}).get(self.prober.position(offset), ())
        if verdict.rule.id in self.prober.probing.comparisons:
            return _of_comparison(verdict, seen)
        if is_open(hearing):
            return self._of_open_site(hearing, offset, [each for each in seen if not each.proof])
        if seen and isinstance(hearing.outcome, Fix):
            return self._of_proof(hearing, hearing.outcome, seen)
        return verdict

    def _of_open_site(self, hearing: Hearing, offset: int, seen: Sequence[Observation]) -> Verdict:
        asking = next(self.prober.askings(hearing), None)
        if self.evidence is None:
            return _noted(hearing.verdict, "the file has changed since it was probed")
        if asking is None or (not seen and self.prober.obstacle):
            return _noted(hearing.verdict, "the site cannot be probed")
        if not seen:
            return _noted(hearing.verdict, "the site never ran under a probe")
        if any(each.found is not Found.POINTEE for each in seen):
            return _unsettled(hearing.verdict, _without_pointee(seen))
        if offset not in self._candidates:
            self._candidates[offset] = self.prober.candidates(hearing, asking)
        always = frozenset.intersection(*(each.equal for each in seen))
        matching = [each for each in self._candidates[offset] if id_of(each.text) in always]
        if not matching:
            return _unsettled(
                hearing.verdict, f"no candidate was equal in all runs, which saw {_types(seen)}"
            )
        return _likely(hearing, asking, matching, seen)

    def _of_proof(self, hearing: Hearing, fix: Fix, seen: Sequence[Observation]) -> Verdict:
        proof = self.prober.proof(hearing, fix)
        checked = [each for each in seen if proof and each.proof == proof.id and each.type]
        against = [
            each
            for each in checked
            if each.found is not Found.OPAQUE and each.proof not in each.equal
        ]
        if proof is None or not against:
            return hearing.verdict
        claimed = PLACEHOLDER.sub(r"\1", proof.text)
        return hearing.verdict.refused(
            f"a run contradicts the proof that the type is `{claimed}`, since it saw "
            f"{_types(against)}; that is a fault in ptrfix, or in a fact that you stated"
        )._replace(class_unproved=False)


def _likely(
    hearing: Hearing, asking: Asking, matching: Sequence[Candidate], seen: Sequence[Observation]
) -> Verdict:
    question, count = hearing.question, len({each.type for each in seen})
    extent = f"over {count} distinct types" if count > 1 else f"which only ever saw {_types(seen)}"
    obstacle = "an earlier edit removes a variable of it"
    for best in matching:
        view = question.view
        if not view.in_macro and not all(
            scopes.find_local(view, each, question.site) for each in best.locals
        ):
            continue
        fix, _ = hearing.fix_for(
            replace(question, told={asking.term: _snippet(hearing, asking, best)})
        )
        if not isinstance(fix, Fix):
            obstacle = fix.reason
            continue
        reason = f"`{best.text}` was equal in all runs, {extent}"
        if rivals := [f"`{each.text}`" for each in matching if each is not best]:
            reason += f"; no run told it apart from {_listed(rivals, _MAX_RIVALS_NAMED)}"
        return hearing.verdict._replace(
            status=Status.UNSAFE, reason=reason, fix=fix, lacks_pointee=False, class_unproved=False
        )
    reason = f"`{matching[0].text}` was equal in all runs, {extent}, but {obstacle}"
    return _unsettled(hearing.verdict._replace(reason="", lacks_pointee=False), reason)


def _snippet(hearing: Hearing, asking: Asking, candidate: Candidate) -> Snippet:
    class_name = asking.asked.class_name
    if class_name and not hearing.question.view.symbols.is_a(candidate.held, [class_name]):
        return Snippet((asking.asked.cast.replace("{self}", candidate.text),), is_derived=True)
    return Snippet((candidate.text,), held=candidate.held, is_derived=True)


def _of_comparison(verdict: Verdict, seen: Sequence[Observation]) -> Verdict:
    if changing := [each for each in seen if each.found is Found.OTHER_ANSWER]:
        return _noted(
            verdict,
            f"confirmed: a run told apart pointer types that become equal: {_types(changing)}",
        )
    return _noted(verdict, "its answer would have been the same in all runs") if seen else verdict


def _without_pointee(seen: Sequence[Observation]) -> str:
    if any(each.found is Found.OPAQUE for each in seen):
        return "a probed build could not tell, since its pointers were already opaque"
    others = [each for each in seen if each.found is not Found.POINTEE]
    if len(others) == len(seen):
        return f"it was no pointer in any run, but {_types(others)}"
    pointers = [each for each in seen if each.found is Found.POINTEE]
    return f"it pointed at {_types(pointers)} in some runs, and was {_types(others)} in others"


def _unsettled(verdict: Verdict, note: str) -> Verdict:
    """A mere guess does not outlast runs that failed to bear it out. Asking the pointer does."""
    is_guess = verdict.status is Status.UNSAFE
    return _noted(verdict.refused("nothing proves the type") if is_guess else verdict, note)


def _noted(verdict: Verdict, note: str) -> Verdict:
    if verdict.status is Status.FIXABLE:
        return verdict
    return verdict._replace(reason="; ".join(filter(None, (note, verdict.reason))))


def _types(seen: Sequence[Observation]) -> str:
    names = sorted({each.type or "null" for each in seen}, key=lambda each: (len(each), each))
    return _listed([f"`{each}`" for each in names], _MAX_TYPES_NAMED)


def _listed(items: Sequence[str], most: int) -> str:
    *first, last = [*items[:most], *[f"{len(items) - most} more"] * (len(items) > most)]
    return f"{', '.join(first)} and {last}" if first else last
