import socket

import pytest


@pytest.fixture
def command(command_line):
    """Runs `voxlens`, and gives its exit status and all that it printed."""

    def run(*arguments):
        code, output, errors = command_line(*arguments)
        return code, output + errors

    return run


@pytest.fixture
def server():
    """The address of a listener on this machine. The test fails if anything calls it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        with pytest.raises(BlockingIOError):
            listener.accept()
