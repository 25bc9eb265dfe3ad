"""The local models' files: downloaded once, converted, and then used with no network."""

import logging
import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock

from claimline.errors import NotConfigured, Unavailable
from claimline.method.messages import message

log = logging.getLogger(__name__)


def prepared(
    model_dir: Path,
    name: str,
    repo: str,
    revision: str,
    files: Sequence[str],
    convert: Callable[[Path, Path], None] | None,
) -> Path:
    """Return the folder that holds a model, downloading and converting it first if need be.

    `convert(downloaded, output)` must put everything that is needed in `output`, which exists and
    is empty; the download is then deleted. Change `name` whenever its output would change. The
    folder appears by one rename, so if it is there it is whole.
    """
    folder = model_dir / f"{name}-{revision[:12]}"
    if folder.is_dir():
        return folder
    try:
        model_dir.mkdir(parents=True, exist_ok=True)
        with FileLock(model_dir / f".{folder.name}.lock"):
            if not folder.is_dir():
                # What was fetched before an interruption is kept for the next attempt.
                downloaded = model_dir / f".{folder.name}.download"
                _download(repo, revision, files, downloaded)
                _install(downloaded, folder, convert)
    except OSError as error:
        raise NotConfigured(
            message(
                "model.not_stored",
                "The model {model} cannot be stored in {folder}: {cause}. CLAIMLINE_MODEL_DIR "
                "chooses another folder.",
                model=repo,
                folder=str(model_dir),
                cause=str(error.strerror or error),
            )
        ) from None
    return folder


def _download(repo: str, revision: str, files: Sequence[str], into: Path) -> None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    log.info("Downloading the model %s. This happens once.", repo)
    # The client logs each retry; the one line below says what matters.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    if not log.isEnabledFor(logging.INFO):
        disable_progress_bars("huggingface_hub")
    into.mkdir(exist_ok=True)
    for file in files:
        try:
            hf_hub_download(
                repo,
                file,
                revision=revision,
                local_dir=into,
                token=False,
                endpoint=os.environ.get("HF_ENDPOINT") or None,
            )
        # The client's failures share no base class: its own, its HTTP library's and the disk's.
        except Exception as error:
            raise Unavailable(
                message(
                    "model.not_downloaded",
                    "The model {model} could not be downloaded ({cause}). Check the "
                    "connection to huggingface.co and try again.",
                    model=repo,
                    cause=_cause(error),
                ),
                code="model_download",
            ) from None


def _cause(error: BaseException) -> str:
    """Name why a download failed.

    The client's own message is never used, since it may hold a signed address.
    """
    while True:
        if status := getattr(getattr(error, "response", None), "status_code", None):
            return f"HTTP {status}"
        if reason := getattr(error, "strerror", None):
            return str(reason)
        if error.__cause__ is None:
            return type(error).__name__
        error = error.__cause__


def _install(downloaded: Path, folder: Path, convert: Callable[[Path, Path], None] | None) -> None:
    if convert is None:
        shutil.rmtree(downloaded / ".cache", ignore_errors=True)
        downloaded.rename(folder)
        return
    partial = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    try:
        convert(downloaded, partial)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    shutil.rmtree(downloaded)
