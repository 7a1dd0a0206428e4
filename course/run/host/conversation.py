"""Follows one cell to its end: gathers what is said, and relays between judge and kernel."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from course.run.host.clock import Clock
from course.run.host.outputs import Outputs
from course.run.host.process import Process
from course.run.wire.channel import Message
from course.run.wire.messages import (
    Cause,
    Finding,
    JudgeCell,
    KernelCell,
    Kind,
    Loss,
    Report,
    saveable,
)

_FINDINGS = 10
# Student code can make the kernel say anything, and nonsense is no reason to stop a class.
_NONSENSE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


@dataclass
class Ran:
    outputs: Outputs
    result: Report | Loss = field(default_factory=Report)
    findings: list[tuple[Finding, str]] = field(default_factory=list)
    blob: bytes = b""  # A recorded lesson cell's results.

    @property
    def passed(self) -> bool:
        return isinstance(self.result, Report) and not (
            self.result.failures or self.outputs.has_error
        )


def run_in_kernel(kernel: Process, cell: KernelCell, blob: bytes, timeout: float, room: int) -> Ran:
    ran, clock, line = Ran(Outputs(room)), Clock(kernel.pid, limit=timeout), 0
    kernel.send(Kind.CELL, cell, blob)
    while isinstance(message := _hear(kernel, clock, ran), Message):
        with suppress(*_NONSENSE):
            if message.kind is Kind.OUTPUT:
                ran.outputs.add(message.body)
            elif message.kind is Kind.LINE:
                line = int(message.body)
            elif message.kind is Kind.REPORT:
                ran.result, ran.blob = Report.received(message.body), message.blob
                return ran
    ran.result = replace(message, line=line)
    return ran


def run_in_judge(
    judge: Process, kernel: Process, cell: JudgeCell, timeout: float, room: int
) -> Ran:
    """The verdict and the outputs are the judge's alone."""
    ran, clock = Ran(Outputs(room)), Clock(judge.pid, kernel.pid, limit=timeout)
    judge.send(Kind.CELL, cell)
    lost: Loss | None = None
    is_first = True
    while isinstance(message := judge.receive(clock), Message):
        if message.kind is Kind.OUTPUT:
            ran.outputs.add(message.body)
        elif message.kind is Kind.REPORT:
            ran.result = lost or Report.received(message.body)
            return ran
        else:
            kernel.send(Kind.RELAY, is_first, message.blob)
            is_first = False
            if isinstance(reply := _reply(kernel, clock, ran), Loss):
                lost, clock = reply, Clock(judge.pid, limit=max(timeout, 10))
                judge.send(Kind.ABORT)
            else:
                judge.send(Kind.RELAY, None, reply)
    kernel.lose()  # It may be in the middle of a call.
    ran.result = lost or Loss(Cause.JUDGE)
    return ran


def _reply(kernel: Process, clock: Clock, ran: Ran) -> bytes | Loss:
    while isinstance(message := _hear(kernel, clock, ran), Message):
        if message.kind is Kind.RELAY:
            return message.blob
    return message


def _hear(kernel: Process, clock: Clock, ran: Ran) -> Message | Loss:
    """The kernel's next message, with note taken of any finding."""
    message = kernel.receive(clock)
    if isinstance(message, Message) and message.kind is Kind.FINDING:
        with suppress(*_NONSENSE):
            about = "".join(filter(str.isprintable, saveable(message.body[1])[:200]))
            if (finding := Finding(message.body[0])) is Finding.MEMORY:
                return kernel.lose(Cause.MEMORY)
            if (finding, about) not in ran.findings and len(ran.findings) < _FINDINGS:
                ran.findings.append((finding, about))
    return message
