"""A TCP relay in front of a real server: one more replica, whose connections a test can cut or freeze."""

import contextlib
import math
import socket
import threading


class Relay:
    def __init__(self, target, *, cut_every=math.inf, port=0):
        """It cuts each connection once that has carried `cut_every` bytes of answers."""
        host, _, target_port = target.rpartition(":")
        self._target = host, int(target_port)
        self._cut_every = cut_every
        self._listener = socket.create_server(("127.0.0.1", port))
        self._sockets = [self._listener]
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.is_frozen = False
        """While it is set, connections are accepted and kept, but nothing passes."""
        self.connections = 0
        self.bytes_answered = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        _hang_up(*self._sockets)
        for each in self._sockets:
            each.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.create_connection(self._target)
                for each in (near, far):
                    each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._sockets += near, far
                self.connections += 1
                threading.Thread(target=self._carry, args=(near, far, False), daemon=True).start()
                threading.Thread(target=self._carry, args=(far, near, True), daemon=True).start()

    def _carry(self, source, sink, is_answer):
        carried = 0
        with contextlib.suppress(OSError):
            while carried < self._cut_every and (data := source.recv(4096)):
                if self.is_frozen:
                    continue
                if is_answer:
                    carried += len(data)
                    self.bytes_answered += len(data)
                sink.sendall(data)
        _hang_up(source, sink)


def _hang_up(*sockets):
    for each in sockets:
        with contextlib.suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
