"""Tasks for the worker process, which must be able to import them."""

import os
import threading

from engine.encoders.device_status import give_up_gpu
from engine.errors import MissingWeightsError


def own_pid(progress):
    progress("Counting", 3 * 2**31, 4 * 2**31)
    return os.getpid()


def hang(progress):
    progress("Hanging", os.getpid(), 0)
    threading.Event().wait()


def crash(progress):
    os._exit(139)


def refuse(progress):
    raise MissingWeightsError("No weights. Fetch them.")


def slip(progress):
    return {}["key"]


def lose_the_gpu(progress):
    give_up_gpu("The GPU failed.", "<launch failure>")
