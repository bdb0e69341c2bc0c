"""The waits between the attempts of one call."""

import math
import random
import time
from threading import Event

from turnstone.errors import TurnstoneError, cancelled

FIRST_WAIT, LONGEST_WAIT = 0.025, 0.5


class Retries:
    def __init__(self, patience: float, timeout: float | None, closed: Event) -> None:
        self.patience, self.closed = patience, closed
        self.deadline = math.inf if timeout is None else time.monotonic() + timeout
        self.start_over()

    def start_over(self) -> None:
        self.back_off, self.give_up_time = FIRST_WAIT, math.inf

    def time_left(self) -> float:
        """Until the caller's own deadline."""
        return max(0, self.deadline - time.monotonic())

    def after(self, failure: TurnstoneError) -> None:
        """Waits until it is time for the next attempt, or raises `failure` if there is to be none."""
        now = time.monotonic()
        self.give_up_time = min(self.give_up_time, now + self.patience, self.deadline)
        wait = self.back_off * random.uniform(1, 2) + (failure.retry_after or 0)
        self.back_off = min(2 * self.back_off, LONGEST_WAIT)
        if not failure.will_pass or now + wait > self.give_up_time:
            raise failure
        if self.closed.wait(wait):
            raise cancelled()
