"""Write the probe for each site that a migration comes across."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ptrfix.cpp.names.completeness import has_header, needs_header
from ptrfix.cpp.names.inference import class_of
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.lexing import Span
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.effects import is_pure
from ptrfix.plan.needs import Need
from ptrfix.probe.records import FileKey, id_of, site_fields
from ptrfix.probe.sites import Asking, Prober, is_open, written
from ptrfix.rewrite.findings import Finding, Status
from ptrfix.rewrite.fixes import Fix
from ptrfix.rewrite.verdicts import Hearing, Verdict


class Probe(NamedTuple):
    """Text to put around an expression of the file."""

    around: Span
    opening: str
    closing: str
    is_c: bool
    ways: tuple[str, ...] = ()  # the definitions that it relies on
    needs: tuple[Need, ...] = ()  # the new locals and parameters that a proof relies on
    operator: Span | None = None  # of a comparison, which gives way to a comma


class Planted(NamedTuple):
    probes: Sequence[Probe] = ()
    passed_over: Sequence[tuple[int, str]] = ()  # the line of each site without one, and why


@dataclass(frozen=True, eq=False)
class Planter:
    """A witness that changes no verdict."""

    prober: Prober
    key: FileKey
    checks_proofs: bool
    _found: dict[int, Probe | str] = field(default_factory=dict)

    def __call__(self, hearing: Hearing) -> Verdict:
        offset = hearing.question.offset
        if offset is None or offset in self._found or hearing.verdict.status is Status.KEPT:
            return hearing.verdict
        if probe := self._probe(hearing, offset):
            self._found[offset] = self.prober.obstacle or probe
        return hearing.verdict

    def planted(self, findings: Sequence[Finding]) -> Planted:
        """A suppressed site needs no probe, and a proof that was withdrawn has no new locals."""
        probes, passed_over = {}, {}
        for each in findings:
            probe = self._found.get(each.offset) if each.status is not Status.KEPT else None
            if isinstance(probe, str):
                passed_over[each.offset] = each.line, probe
            elif probe and (each.applied or not probe.needs):
                probes[each.offset] = probe
        return Planted(list(probes.values()), list(passed_over.values()))

    def _probe(self, hearing: Hearing, offset: int) -> Probe | str | None:
        if is_open(hearing):
            return self._of_open_site(hearing, offset)
        if not self.checks_proofs:
            return None
        if hearing.verdict.rule.id in self.prober.probing.comparisons:
            return self._of_comparison(hearing, offset)
        is_proved = isinstance(hearing.outcome, Fix) and hearing.question.is_asking
        return self._of_proof(hearing, offset) if is_proved else None

    def _of_open_site(self, hearing: Hearing, offset: int) -> Probe | str:
        asking = next(self.prober.askings(hearing), None)
        if asking is None:
            return "its pointer is not written out at the site"
        found = self.prober.candidates(hearing, asking)
        tried = {id_of(each.text): each.probed for each in found}
        ways = tuple(dict.fromkeys(each.way for each in found if each.way))
        return _probe(asking, self._fields(offset), tried)._replace(ways=ways)

    def _of_proof(self, hearing: Hearing, offset: int) -> Probe | str:
        fix, symbols = hearing.outcome, hearing.question.view.symbols
        proof = self.prober.proof(hearing, fix) if isinstance(fix, Fix) else None
        if proof is None or not isinstance(fix, Fix):
            return "its type cannot be evaluated a second time"
        needed = (
            each
            for each in symbols.library.headers
            if needs_header(proof.text.encode(errors="replace"), each)
        )
        if not all(has_header(symbols, each) for each in needed):
            return "its type needs a header that the file lacks"
        tried = {proof.id: f"(const void *)({proof.text})"}
        probe = _probe(proof.asking, self._fields(offset, proof.id), tried)
        return probe._replace(needs=fix.needs)

    def _of_comparison(self, hearing: Hearing, offset: int) -> Probe | str:
        site = next(iter(hearing.question.originals), None)
        left, right = (written(site, each) if site else None for each in ("left", "right"))
        if site is None or left is None or right is None:
            return "its operands are not written out at the site"
        view, node = site.value.body.view, site.value.node
        operands = node.named_children
        if not any(is_pure(view, each) for each in operands):
            return "the order of its operands' effects might change"
        handle = [self.prober.probing.c_type_class]
        is_c = calls.is_c(view) or any(
            view.symbols.is_a(class_of(view, each), handle) for each in operands
        )
        negation = "!" * (syntax.operator(node) == "!=")
        opening = f"{negation}ptrfix_{'c_' * is_c}same({self._fields(offset)}, "
        return Probe(
            Span(left.start, right.end), opening, ")", is_c, operator=Span(offset, offset + 2)
        )

    def _fields(self, offset: int, proof: str = "") -> str:
        """As a C string. A question mark could start a trigraph."""
        fields = site_fields(self.key, self.prober.position(offset), proof)
        return json.dumps(fields).replace("?", r"\?")


def _probe(asking: Asking, fields: str, tried: dict[str, str]) -> Probe:
    """Without the variable, no candidate is evaluated."""
    arguments = ", ".join([fields, f'"{"".join(tried)}"', *tried.values()])
    opening = f"ptrfix_{'c_' * asking.is_c}{asking.asked.of}("
    closing = f", ptrfix_begin() ? ptrfix_gather({arguments}) : 0)"
    return Probe(asking.subject, opening, closing, asking.is_c)
