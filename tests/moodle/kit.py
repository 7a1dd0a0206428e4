"""A term whose course is connected to a stand-in for Moodle."""

import io
from unittest import mock

import nbformat

from tests.moodle.server import PASSWORD, USER
from tests.record.kit import Term
from tests.teacher.kit import UNIT


class ConnectedTerm(Term):
    def typing(self, lines, *arguments):
        """Run a command, with these answers to its questions."""
        with (
            mock.patch("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines))),
            mock.patch("getpass.getpass", lambda *_: input()),
        ):
            return self.run(*arguments)

    def connect(self, moodle):
        arguments = "moodle", "connect", moodle.address, "--user", USER, "--course", "datos"
        result = self.typing([PASSWORD], *arguments)
        assert result.code == 0, result.err
        return result

    def pair(self, activity, *options, unit=UNIT):
        self.ok("moodle", "pair", unit, f"#{activity.id}", *options)
        return activity

    def work(self, answers, unit=UNIT, name="mi cuaderno.ipynb"):
        """A hand-in's files."""
        return {name: nbformat.writes(self.notebook(answers, unit)).encode()}

    def pull(self, *arguments):
        return self.ok("moodle", "pull", *arguments)

    def push(self, *options, unit=UNIT):
        return self.ok("moodle", "push", unit, "--yes", *options)
