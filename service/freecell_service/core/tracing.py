"""A span for each call, sent where the standard `OTEL_*` variables say. It needs the `tracing` extra."""

import logging
import os
import threading
import time
from collections.abc import Callable, Mapping
from importlib.metadata import entry_points
from typing import Any

import freecell
from freecell_service.settings import SettingError

log = logging.getLogger(__name__)

FLUSH_SECONDS = 2

_SWITCHES = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_TRACES_EXPORTER")
_PROTOCOLS = {"grpc": "otlp_proto_grpc", "http/protobuf": "otlp_proto_http"}
_FAULTS = ("INTERNAL", "UNAVAILABLE", "DEADLINE_EXCEEDED")
"""A caller's mistake is not an error of the server's span."""


class Tracer:
    def __init__(self, service: str, exporters: list[Any]) -> None:
        from opentelemetry import propagate
        from opentelemetry.sdk.resources import OTELResourceDetector, Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        ours = {"service.name": "freecell", "service.version": freecell.__version__}
        resource = Resource.create(ours).merge(OTELResourceDetector().detect())
        self._provider = provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        for exporter in exporters:
            provider.add_span_processor(BatchSpanProcessor(exporter()))
        self._tracer, self._service = provider.get_tracer(__name__), service
        self._propagator = propagate.get_global_textmap()

    def close(self) -> None:
        """Sends the last spans. The SDK would wait 30 s for a silent collector, whatever it is told."""
        flushing = threading.Thread(target=self._provider.shutdown, daemon=True)
        flushing.start()
        flushing.join(FLUSH_SECONDS)

    def record(
        self,
        method: str,
        system: str,
        header: Callable[[str], str | None],
        seconds: float,
        code: str,
        facts: Mapping[str, str | float],
    ) -> None:
        """Makes the span of a call that has ended. It has no children, so nothing needs it sooner."""
        from opentelemetry import trace

        name, now = f"{self._service}/{method}", time.time_ns()
        attributes: dict[str, str | float] = {"rpc.system.name": system, "rpc.method": name}
        attributes["rpc.status_code"] = code
        attributes |= {f"freecell.{key}": value for key, value in facts.items()}
        try:
            parent = self._propagator.extract(_Headers(header))
            start = now - int(seconds * 1e9)
            span = self._tracer.start_span(name, parent, trace.SpanKind.SERVER, attributes, start_time=start)
            if code in _FAULTS:
                span.set_attribute("error.type", code)
                span.set_status(trace.StatusCode.ERROR)
            span.end(now)
        except Exception:  # A propagator or a sampler may be anyone's code, and the call has its answer.
            log.warning("a span was lost", exc_info=True)


class _Headers(dict[str, str]):
    """Lets a propagator ask for any header. It may read more of them than it writes."""

    def __init__(self, header: Callable[[str], str | None]) -> None:
        self._header = header

    def get(self, name: str, default: Any = None, /) -> Any:
        return self._header(name.lower()) or default


def tracer_from_environment(service: str) -> Tracer | None:
    """Raises `SettingError`."""
    names = _listed("OTEL_TRACES_EXPORTER") or ["otlp"]
    if not any(map(_listed, _SWITCHES)) or names == ["none"] or _listed("OTEL_SDK_DISABLED") == ["true"]:
        return None
    if not (installed := entry_points(group="opentelemetry_traces_exporter")):
        log.warning("OTEL_* variables are set, but the `tracing` extra is not installed")
        return None
    _check_propagators()
    names = [_otlp_exporter() if name == "otlp" else name for name in names]
    for name in set(names) - installed.names - {"none"}:
        log.warning("OTEL_TRACES_EXPORTER names an exporter that is not installed", extra={"exporter": name})
    try:
        return Tracer(service, [installed[name].load() for name in names if name in installed.names])
    except Exception as error:
        names = sorted(name for name in os.environ if name.startswith("OTEL_"))
        raise SettingError(f"tracing cannot start: {error}; check {', '.join(names)}") from error


def _listed(variable: str) -> list[str]:
    """The specification takes an empty variable for an unset one."""
    return [name for word in os.environ.get(variable, "").lower().split(",") if (name := word.strip())]


def _check_propagators() -> None:
    installed = entry_points(group="opentelemetry_propagator").names
    for name in _listed("OTEL_PROPAGATORS"):
        if name not in {*installed, "none"}:
            choices = ", ".join(sorted(installed))
            raise SettingError(
                f"OTEL_PROPAGATORS names {name!r}, which is not installed: there are {choices}"
            )


def _otlp_exporter() -> str:
    chosen = _listed("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL") or _listed("OTEL_EXPORTER_OTLP_PROTOCOL")
    if chosen and chosen[0] not in _PROTOCOLS:
        log.warning("OTEL_EXPORTER_OTLP_PROTOCOL is neither grpc nor http/protobuf; using http/protobuf")
    return _PROTOCOLS.get("".join(chosen), _PROTOCOLS["http/protobuf"])
