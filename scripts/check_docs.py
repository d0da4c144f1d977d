"""Checks the links, commands and code in every Markdown file that git knows of.

usage: check_docs.py COMMAND, where COMMAND is the built pg-parameterize

| What | Must |
|---|---|
| A relative link | Lead to a file, and to a heading in it. Links to other sites are not followed |
| A command of ours, in a block or a span | Be accepted by the real parser of arguments. It is not run |
| A path, flag, feature or example | Exist |
| Shell, TOML, JSON, INI, SQL, Python, JavaScript | Parse. A proxy's configuration must pass `--check` too |
| Any other code | Be a doctest, or be taken line by line from a source file, so that a compiler sees it |
| docs/settings.md | Have one row for each of the proxy's flags, with the default that `--help` gives |
"""
from __future__ import annotations

import ast
import configparser
import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

ROOT: Path = Path(__file__).resolve().parent.parent
FLAG: str = r"--[a-z][a-z0-9-]*"
OUR_PROGRAMS: set[str] = {"pg-parameterize", "scripts/run"}
SUFFIXES: dict[str, str] = {"rust": "rs"}


class Mistake(Exception):
    """Something that a page gets wrong."""


def run(*command: str, text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, cwd=ROOT, timeout=60)
    if done.returncode:
        raise Mistake(f"{shlex.join(command)} fails: {done.stderr.strip()}")
    return done.stdout


def ours(*arguments: str, text: str = "") -> str:
    return run(os.path.abspath(sys.argv[1]), *arguments, text=text)


@functools.cache
def files(pattern: str) -> list[Path]:
    names = run("git", "ls-files", "--cached", "--others", "--exclude-standard", pattern).splitlines()
    return [ROOT / name for name in names if (ROOT / name).is_file()]


@functools.cache
def tokens(page: Path) -> list[Token]:
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8-sig"))


@functools.cache
def anchors(page: Path) -> set[str]:
    """The names that GitHub gives to the page's headings."""
    found: set[str] = set()
    for opening, heading in zip(tokens(page), tokens(page)[1:]):
        if opening.type == "heading_open":
            words = "".join(child.content for child in heading.children or [])
            name = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")
            repeats = sum(bool(re.fullmatch(rf"{name}(-\d+)?", other)) for other in found)
            found.add(f"{name}-{repeats}" if name in found else name)
    return found


def check_link(page: Path, link: str) -> None:
    parts = urlsplit(link)
    if parts.scheme:
        return
    target = (page.parent / unquote(parts.path)).resolve() if parts.path else page
    if not target.exists() or not target.is_relative_to(ROOT):
        raise Mistake(f"the link {link} leads to no file of the repository")
    if parts.fragment and target.suffix == ".md" and unquote(parts.fragment) not in anchors(target):
        raise Mistake(f"the link {link} leads to no heading")


@functools.cache
def known_flags() -> set[str]:
    """Those of the command, the scripts, Cargo and Node."""
    texts = [ours("--help"), run("node", "--help")]
    texts += [ours(subcommand, "--help") for subcommand in ("proxy", "normalize", "format", "parse")]
    texts += [run("cargo", subcommand, "--help") for subcommand in ("build", "test", "install")]
    texts += [script.read_text() for script in files("scripts/*")]
    return set(re.findall(FLAG, " ".join(texts)))


def check_path(word: str) -> None:
    """Only a word that starts with one of the repository's folders is taken for a path."""
    folder, slash, _ = word.partition("/")
    is_path = slash and re.fullmatch(r"[\w.][\w./-]*", word) and folder not in (".", "..") and files(f"{folder}/*")
    if is_path and not (ROOT / word).exists():
        raise Mistake(f"there is no {word}")


def check_cargo(words: list[str]) -> None:
    features = tomllib.loads((ROOT / "Cargo.toml").read_text())["features"]
    for flag, value in zip(words, words[1:]):
        if flag == "--features" and (unknown := set(re.split("[ ,]", value)) - set(features)):
            raise Mistake(f"there is no feature {unknown.pop()}")
        folder = {"--example": "examples", "--test": "tests", "--bench": "benches"}.get(flag)
        if folder and not files(f"{folder}/{value}.rs") and not files(f"{folder}/{value}/main.rs"):
            raise Mistake(f"there is no {value} in {folder}")


def simple_commands(script: str) -> Iterator[list[str]]:
    """The words of each command, without its redirections and leading assignments."""
    lexer = shlex.shlex(script.replace("\\\n", " ").replace("\n", "\n;\n"), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words: list[str] = []
    for word in [*lexer, ";"]:
        if word and set(word) <= set(lexer.punctuation_chars):
            if words:
                yield words
            words = []
        elif words or not re.fullmatch(r"sudo|[A-Z_]+=.*", word):
            words.append(word)


def check_commands(script: str) -> None:
    for words in simple_commands(script):
        for word in words:
            check_path(word)
        if words[0] in OUR_PROGRAMS:
            # The parser reports any mistake that comes before it meets --help.
            ours(*words[1:], "--help")
        elif words[0] == "cargo":
            check_cargo(words)
        elif words[0].startswith("scripts/"):
            source = (ROOT / words[0]).read_text()
            for flag in words[1:]:
                if re.fullmatch(FLAG, flag) and flag not in source and '"$@"' not in source:
                    raise Mistake(f"{words[0]} has no {flag}")


def check_span(page: Path, span: str) -> None:
    # A changelog names what is gone.
    if page.name == "CHANGELOG.md":
        return
    if re.match(r"(pg-parameterize|cargo|scripts/[\w-]+) ", span):
        check_commands(span)
    elif (flag := re.match(FLAG, span)) and flag[0] not in known_flags():
        raise Mistake(f"there is no flag {flag[0]}")
    else:
        check_path(span)


def check_shell(script: str) -> None:
    run("bash", "-n", text=script)
    check_commands(script)


def check_toml(text: str) -> None:
    if "upstream" in tomllib.loads(text):
        with tempfile.NamedTemporaryFile("w") as file:
            print(text, file=file, flush=True)
            ours("proxy", "--check", "--config", file.name)


def check_json(text: str) -> None:
    """It may be several values in a row."""
    while text := text.lstrip():
        text = text[json.JSONDecoder().raw_decode(text)[1] :]


def check_excerpt(page: Path, language: str, code: str) -> None:
    included = f'include_str!("../{page.relative_to(ROOT)}")'
    if language == "rust" and included in (ROOT / "src/lib.rs").read_text():
        return
    lines = {line.strip() for line in code.splitlines()} - {""}
    for source in files(f"*.{SUFFIXES.get(language, language)}"):
        if lines <= {line.strip() for line in source.read_text().splitlines()}:
            return
    raise Mistake(f"nothing checks this {language!r} block: it is no doctest, and no source file has all its lines")


PARSERS: dict[str, Callable[[str], object]] = {
    "ini": lambda text: configparser.ConfigParser().read_string(text),
    "js": lambda text: run("node", "--check", "--input-type=module", text=text),
    "json": check_json,
    "python": ast.parse,
    "sh": check_shell,
    "sql": lambda text: ours("fingerprint", text=text),
    "toml": check_toml,
}


def checks_of(page: Path, token: Token) -> Iterator[Callable[[], object]]:
    language = re.split("[ ,]", token.info)[0]
    if token.type == "fence" and language in PARSERS:
        yield functools.partial(PARSERS[language], token.content)
    elif token.type == "fence" and language != "text":
        yield functools.partial(check_excerpt, page, language, token.content)
    for child in token.children or []:
        if child.type in ("link_open", "image"):
            yield functools.partial(check_link, page, str(child.attrs.get("href") or child.attrs.get("src")))
        elif child.type == "code_inline":
            yield functools.partial(check_span, page, child.content)


def mistakes_in(page: Path) -> Iterator[str]:
    for token in tokens(page):
        for check in checks_of(page, token):
            try:
                check()
            except (Mistake, ValueError, SyntaxError, configparser.Error) as error:
                yield f"{page.relative_to(ROOT)}:{token.map[0] + 1 if token.map else 1}: {error}"


def mistakes_in_settings() -> Iterator[str]:
    rows = re.findall(rf"^\| `({FLAG})[^|]*\| ([^|]*) \|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)
    for flag, about in re.findall(rf"^ +({FLAG})(.*?)(?=^ +-|\Z)", ours("proxy", "-h"), re.MULTILINE | re.DOTALL):
        listed = [default.replace("`", "").lower() for name, default in rows if name == flag]
        default = re.search(r"\[default: ([^]]*)\]", about)
        allowed = [default[1].lower()] if default else ["none", "off"]
        if len(listed) != 1 or listed[0] not in allowed:
            yield f"docs/settings.md: {flag} must have one row, with the default {' or '.join(allowed)}"


def main() -> int:
    pages = files("*.md")
    mistakes = [mistake for page in pages for mistake in mistakes_in(page)] + list(mistakes_in_settings())
    print(*mistakes, f"Checked {len(pages)} pages, and found {len(mistakes)} mistakes", sep="\n")
    return 1 if mistakes else 0


if __name__ == "__main__":
    sys.exit(main())
