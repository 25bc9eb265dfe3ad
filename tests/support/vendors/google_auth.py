"""Google's token signers on loopback, so that the real libraries check real signatures."""

import time
from datetime import UTC, datetime, timedelta

import jwt
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.loopback import Loopback, Reply

_KEYS = {}


def _key(key_id):
    """Threads that race to make a key must all end up with the same one."""
    if key_id not in _KEYS:
        _KEYS.setdefault(key_id, rsa.generate_private_key(public_exponent=65537, key_size=2048))
    return _KEYS[key_id]


def _certificate(key_id):
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "signer.example")])
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(_key(key_id).public_key())
        .serial_number(1)
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=1))
        .sign(_key(key_id), hashes.SHA256())
    )
    return certificate.public_bytes(serialization.Encoding.PEM).decode()


class GoogleAuthServer(Loopback):
    """Every account exists until it is deleted. Extra claims override a token's usual ones."""

    def __init__(self, project):
        super().__init__(self._answer)
        self.project = project
        self._reused = {}
        self.key_ids = {"firebase": "firebase-1", "oidc": "oidc-1"}
        self.deleted, self.disabled = set(), set()
        self.down = False

    def firebase_token(self, account_id, *, anonymous=False, **claims):
        usual = {
            "iss": f"https://securetoken.google.com/{self.project}",
            "aud": self.project,
            "sub": account_id,
            "firebase": {"sign_in_provider": "anonymous" if anonymous else "google.com"},
        }
        return self._signed("firebase", usual | claims)

    def oidc_token(self, email, audience, **claims):
        usual = {
            "iss": "https://accounts.google.com",
            "aud": audience,
            "sub": "1",
            "email": email,
            "email_verified": True,
        }
        return self._signed("oidc", usual | claims)

    def reused_oidc_token(self, email, audience):
        """Signing one for each task would cost the benchmarks time."""
        key = email, audience, self.key_ids["oidc"], time.time() // 60
        if key not in self._reused:
            self._reused[key] = self.oidc_token(email, audience)
        return self._reused[key]

    def _signed(self, signer, claims):
        """The claim `signed_with` forges: another key signs, under the published key's id."""
        key_id, now = self.key_ids[signer], int(time.time())
        key = _key(claims.pop("signed_with", key_id))
        return jwt.encode({"iat": now, "exp": now + 3600} | claims, key, "RS256", {"kid": key_id})

    def _answer(self, request):
        if self.down:
            return Reply({"error": {"message": "UNAVAILABLE"}}, 502)
        if key_id := self.key_ids.get(request.path.removeprefix("/certificates/")):
            caching = {"Cache-Control": "public, max-age=3600"}
            return Reply({key_id: _certificate(key_id)}, headers=caching)
        match request.path.partition(f"/v1/projects/{self.project}/")[2]:
            case "accounts:lookup":
                ids = set(request.json["localId"]) - self.deleted
                users = [{"localId": id, "disabled": id in self.disabled} for id in ids]
                return Reply({"users": users} if users else {})
            case "accounts:delete" if request.json["localId"] in self.deleted:
                return Reply({"error": {"message": "USER_NOT_FOUND"}}, 400)
            case "accounts:delete":
                self.deleted.add(request.json["localId"])
                return Reply({"kind": "identitytoolkit#DeleteAccountResponse"})
        return Reply(status=404)
