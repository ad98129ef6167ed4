"""Keeps a run from making objects once the object that it runs for is deleted.

Kubernetes cannot make one write depend on another object. So the API server, never a cache, is asked about
the owner before each request that may create something, and again after each that did. If the owner is still
there then, the object was made before the deletion, and whoever cleans up afterwards finds it. If not, the
object is removed again before the run hears of it.
"""

import logging
import time
from http import HTTPStatus

from operator_py.kube.client import ApiError, Client
from operator_py.kube.objects import CLAIM, Key, Kind, Object, is_deleting, names_a_volume

log = logging.getLogger(__name__)

_VOLUME = Kind("", "v1", "PersistentVolume")
_ATTEMPTS = 4
_PAUSE_SECONDS = 0.5


class DeletionGuard:
    def __init__(self, client: Client, owner: Object) -> None:
        self._client = client
        self._owner = owner
        self._is_off = is_deleting(owner)  # a finalizer's run

    def note_deletion(self, kind: Kind, key: Key) -> None:
        """A playbook that deletes its own object means to go on without it."""
        self._is_off |= (kind, key) == (Kind.of(self._owner), Key.of(self._owner))

    def check(self) -> None:
        """Raise if the run may make nothing more."""
        if self._is_owner_deleted():
            raise self._refusal()

    def confirm(self, kind: Kind, made: Object) -> None:
        """Remove what a request has just created, and raise, if the deletion overtook that request."""
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                if not self._is_owner_deleted():
                    return
                self._remove(kind, made)
                break
            except ApiError as error:
                if not attempts_left:
                    log.warning("A new %s may outlast the deleted %s: %s", kind.kind, self._name, error)
                    raise
                time.sleep(_PAUSE_SECONDS)
        raise self._refusal()

    @property
    def _name(self) -> str:
        return f"{self._owner['kind']} {Key.of(self._owner)}"

    def _is_owner_deleted(self) -> bool:
        return not self._is_off and self._client.is_deleted(self._owner)

    def _remove(self, kind: Kind, made: Object) -> None:
        key, uid = Key.of(made), made["metadata"]["uid"]
        if kind == _VOLUME or (kind == CLAIM and names_a_volume(self._client.get(kind, key) or made)):
            log.warning("%s %s stays, although %s is deleted: it may hold data", kind.kind, key, self._name)
        else:
            self._client.delete(kind, key, uid=uid)

    def _refusal(self) -> ApiError:
        return ApiError(HTTPStatus.GONE, f"{self._name} is deleted, so its run may make nothing more")
