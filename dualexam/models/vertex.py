"""Credentials for Vertex AI. Only what the user has put in place is read: no metadata server is ever asked."""

import json
import os
from pathlib import Path
from typing import Any

from ..core import InputError
from ..core.errors import describe
from .hosted import Hosted

_SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]
NO_CREDENTIALS = (
    "no credentials for Vertex AI: run `gcloud auth application-default login`, set GOOGLE_APPLICATION_CREDENTIALS "
    "to a service account's file, or name a variable that holds an access token in `api_key_env`"
)


def credentials_file() -> Path | None:
    if named := os.environ.get("GOOGLE_APPLICATION_CREDENTIALS"):
        return Path(named).expanduser()
    home = os.environ.get("APPDATA") or Path.home() / ".config"
    file = Path(os.environ.get("CLOUDSDK_CONFIG") or Path(home, "gcloud"), "application_default_credentials.json")
    return file if file.is_file() else None


def credentials(settings: Hosted) -> Any:
    from google.oauth2 import credentials as user
    from google.oauth2 import service_account

    account: Any = service_account.Credentials
    person: Any = user.Credentials
    if settings.api_key_env:
        return person(settings.key())
    if (file := credentials_file()) is None:
        raise InputError(NO_CREDENTIALS, code="missing_key")
    try:
        info = json.loads(file.read_bytes())
        if info["type"] == "service_account":
            return account.from_service_account_info(info, scopes=_SCOPES)
        if info["type"] == "authorized_user":
            return person.from_authorized_user_info(info)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{file} holds no usable credentials: {describe(error)}", code="missing_key") from None
    fix = "Put an access token in a variable, and name that in `api_key_env`"
    raise InputError(f"{file} is neither a service account's nor a user's credentials. {fix}", code="missing_key")
