"""`claimline serve`: the API, its workers and upkeep, on this machine."""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimline.cli.console import DataDir, EngineName, Library, Offline, TrustLibrary, out, say
from claimline.cli.printing.progress import progress
from claimline.errors import BadInput, ClaimlineError

if TYPE_CHECKING:
    from claimline.wiring.service import Service

log = logging.getLogger(__name__)

_BACKLOG = 2048
_GRACE_SECONDS = 3


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="P", help="0 picks one.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    library: Library = None,
    trust_library: TrustLibrary = False,
    share_library: Annotated[
        bool,
        typer.Option("--share-library", help="Quote your own documents to every account."),
    ] = False,
    engine: EngineName = None,
    check: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Analyse a caption file, and link to it.")
    ] = None,
    open_link: Annotated[bool, typer.Option("--open", help="Open the link in a browser.")] = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Run the service on this machine, and print a sign-in link for its owner."""
    import uvicorn

    from claimline.api.app import create_app
    from claimline.api.site import add_site
    from claimline.cli.operating.user import local_identity
    from claimline.hosted.logs import log_as_json
    from claimline.method.constants import MAX_CAPTION_BYTES
    from claimline.system.files import read_bytes
    from claimline.tools import local_accounts
    from claimline.tools.backup import refuse_if_half_restored
    from claimline.wiring.payments import OFF_WHILE_OFFLINE
    from claimline.wiring.service import Service

    service = Service(
        data_dir=data_dir, offline=offline, library=library, engine=engine, backend="local"
    )
    if trust_library:
        service.general = service.general.model_copy(update={"trust_library": True})
    if share_library:
        service.settings = service.settings.model_copy(update={"share_library": True})
    refuse_if_half_restored(service.store)
    order = check and service.orders.read(None, read_bytes(check, MAX_CAPTION_BYTES), check.stem)
    with _bound(host, port) as listener:
        if service.general.offline and service.payment_settings.for_sale:
            say(OFF_WHILE_OFFLINE)
        say("Getting ready. The first run downloads the local models, if they are needed.")
        with progress() as show:
            service.components.index_library(show)
            service.warm_up()
        service.leases.release_all()
        owner = local_accounts.owner(service.accounts)
        link = f"{_address(listener)}/#token={local_identity(service).issue(owner.id)}"
        if order:
            link += f"&video={service.starter.start(order, owner).video.id}"
        app = create_app(service)
        add_site(app)
        # No access log: it would pair a reader's address with each video.
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        log_as_json()
        listener.listen(_BACKLOG)
        out.print(f"Claimline is running. Sign in as its owner:\n{link}", soft_wrap=True)
        if open_link:
            threading.Thread(target=typer.launch, args=(link,), daemon=True).start()
        workers = service.backends.workers(service.run_task, service.settings.worker_threads)
        with workers, _kept_up(service), suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


@contextmanager
def _bound(host: str, port: int) -> Iterator[socket.socket]:
    """Yield a socket bound to the address.

    It is bound before the slow start, so that a port which is taken is reported at once.
    """
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Naming the protocol is what makes asyncio turn Nagle's delay off on each connection.
    with socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        # On Windows this option would let two servers share the port.
        if not hasattr(socket, "SO_EXCLUSIVEADDRUSE"):
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((host, port))
        except OSError as error:
            raise BadInput(
                f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host."
            ) from None
        yield listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def _kept_up(service: "Service") -> Iterator[None]:
    stop = threading.Event()

    def run() -> None:
        while not stop.is_set():
            try:
                service.upkeep()
            except ClaimlineError as error:
                log.warning("Upkeep failed: %s", error)
            stop.wait(service.settings.upkeep_seconds)

    threading.Thread(target=run, name="upkeep", daemon=True).start()
    try:
        yield
    finally:
        stop.set()
