"""Fills the Jinja templates: LaTeX, Markdown and HTML."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from traceback import extract_tb
from typing import Any

import jinja2

from symgum.errors import InputError
from symgum.proof.record import Block, Display, Figure, Record, Result, Verdict, every_block
from symgum.report import wording
from symgum.report.displays import term_rows
from symgum.report.elements import CASE_INDENT, Layout
from symgum.report.files import SIGNATURE
from symgum.report.markup import GitHub, Latex, Markup, Pandoc
from symgum.report.references import Targets
from symgum.report.settings import Settings
from symgum.report.tables import GUTTER
from symgum.syntax.latex_printer import latex
from symgum.terms import Kind, Sym, free_symbols

TEMPLATES = Path(__file__).parent / "templates"
_URGENCY = (Verdict.REFUTED, Verdict.OPEN)
_PAGE_WIDTH = "44em"  # alone, an article can use more of the page than a host would give it
_EQUATION_NUMBER = 4.0  # ems that the host's own number may take


@dataclass(frozen=True)
class Typesetter:
    """`name` goes into labels. With `summary` the report closes with the table of verdicts."""

    record: Record
    settings: Settings = field(default_factory=Settings)
    name: str = "symgum"
    summary: bool = False

    @cached_property
    def targets(self) -> Targets:
        return Targets(self.record)

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        closing = wording.closing_section(self.record) if self.summary else ()
        return (*self._detailed(self.record.blocks), *closing)

    def latex_body(self, figures: dict[str, str]) -> str:
        return self._fill("body.tex.j2", self._layout(Latex, figures), self.blocks)

    def latex_document(self, figures: dict[str, str]) -> str:
        if self.settings.document_class == "article" and self.settings.width is None:
            return replace(self, settings=replace(self.settings, width=_PAGE_WIDTH)).latex_document(figures)
        uncommented = re.sub(r"\A(?:%.*\n)*", "", self.latex_body(figures)).strip()
        return self._fill("document.tex.j2", self._layout(Latex, {}), (), body=uncommented)

    def markdown(self, figures: dict[str, str]) -> str:
        dialect = GitHub if self.settings.markdown == "github" else Pandoc
        return self._fill("report.md.j2", self._layout(dialect, figures), self.blocks)

    def html(self, figures: dict[str, str]) -> str:
        from symgum.report.html_markup import Html

        layout = self._layout(Html, figures)
        results = [result for result in self.record.results if not result.false_on_purpose]
        urgent = _URGENCY if self.summary else _URGENCY[:1]  # in a checked paper, most open steps are no fault
        failed = [result for verdict in urgent for result in results if result.verdict is verdict]
        errors = [] if results[: len(failed)] == failed else list(map(layout.statement, failed))
        return self._fill(
            "report.html.j2", layout, self.blocks, errors=errors, tally=wording.tally(self.record.results)
        )

    def latex_excerpt(self, label: str) -> str:
        """One result or display. It defines no label, so that a paper can input the whole report too."""
        layout = Layout(self._markup(Latex, ()), {})
        return self._fill("body.tex.j2", layout, self._detailed([self._labelled(label)]))

    def latex_formula(self, label: str) -> str:
        """Bare mathematics, for the paper's own `equation` or `$...$`."""
        block, markup = self._labelled(label), self._markup(Latex, ())
        terms = block.terms if isinstance(block, Display) else (block.statement,)
        rows = term_rows(terms, markup.notation, markup.column - _EQUATION_NUMBER)
        return self._fill("formula.tex.j2", Layout(markup, {}), (), rows=rows)

    def _labelled(self, label: str) -> Result | Display:
        if self.targets[label].noun == "Figure":
            raise InputError(f"{label!r} is a figure, which has its own file", "export a result or an equation")
        blocks = every_block(self.record.blocks)
        return next(block for block in blocks if isinstance(block, Result | Display) and block.label == label)

    @cached_property
    def _symbols(self) -> list[Sym]:
        stated = (term for result in self.record.results for term in (result.statement, *result.assumptions))
        return list(dict.fromkeys(symbol for term in stated for symbol in free_symbols(term)))

    def _declarations(self, markup: Markup) -> list[str]:
        """Comments that tell `symgum check` what the symbols are, should it read the report."""
        kinds = {
            "matrix": [symbol for symbol in self._symbols if symbol.shape],
            "function": [symbol for symbol in self._symbols if symbol.kind is Kind.FUNCTION],
            "random": [symbol for symbol in self._symbols if symbol.kind is Kind.RANDOM],
        }
        shown = {kind: " ".join(latex(s, markup.notation) for s in symbols) for kind, symbols in kinds.items()}
        return [f"symgum: {kind} {names}" for kind, names in shown.items() if names]

    def _detailed(self, blocks: Sequence[Block]) -> Sequence[Block]:
        return blocks if self.settings.detail == "full" else wording.without_proofs(blocks)

    def _markup(self, language: type[Markup], present: Collection[str]) -> Markup:
        name = "".join(c if c.isascii() and c.isalnum() else "-" for c in self.name)
        notation = self.settings.over(self.record.notation)
        return language(notation, self.targets, present, self.settings.prefix.format(name=name), self.settings.column)

    def _layout(self, language: type[Markup], figures: dict[str, str]) -> Layout:
        labels = {block.label for block in every_block(self.blocks) if isinstance(block, Result | Display)}
        shown = {block.label for block in every_block(self.blocks) if isinstance(block, Figure)} & set(figures)
        return Layout(self._markup(language, {label for label in labels | shown if label is not None}), figures)

    def _fill(self, template: str, layout: Layout, blocks: Sequence[Block], **more: Any) -> str:
        context = {
            "title": layout.markup.prose((self.record.title,)),
            "elements": layout.elements(blocks),
            "settings": self.settings,
            "summary": self.summary,
            "signature": SIGNATURE,
            "gutter": GUTTER / layout.markup.column,
            "declarations": self._declarations(layout.markup),
            "case_indent": CASE_INDENT,
            "display": layout.markup.display,
        }
        try:
            return _environment(self.settings.templates).get_template(template).render(context | more)
        except jinja2.TemplateSyntaxError as error:
            raise InputError(error.message or "bad template", file=error.filename, line=error.lineno) from None
        except (jinja2.TemplateError, TypeError, ArithmeticError, UnicodeDecodeError) as error:
            frames = [frame for frame in extract_tb(error.__traceback__) if frame.filename.endswith(".j2")]
            file, line = (frames[-1].filename, frames[-1].lineno) if frames else (template, None)
            raise InputError(f"the template failed: {error}", file=file, line=line) from None


@lru_cache
def _environment(overrides: Path | None) -> jinja2.Environment:
    """Templates use <% %>, << >> and <# #>, since braces belong to LaTeX. `default/NAME` is the bundled one."""
    bundled = jinja2.FileSystemLoader(TEMPLATES)
    own = [jinja2.FileSystemLoader(overrides, encoding="utf-8-sig")] if overrides else []
    return jinja2.Environment(
        *("<%", "%>", "<<", ">>", "<#", "#>"),
        loader=jinja2.ChoiceLoader([*own, bundled, jinja2.PrefixLoader({"default": bundled})]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
