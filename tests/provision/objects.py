"""Resources as the API server would return them."""

from base64 import b64encode


def resource(kind, name, spec=None, *, status=None, born=0, is_deleting=False, annotations=None):
    metadata = {
        "name": name,
        "namespace": "shop",
        "uid": f"uid-{name}",
        "generation": 1,
        "creationTimestamp": moment(born),
        "annotations": annotations or {},
    }
    return {
        "apiVersion": "db.example.com/v1",
        "kind": kind,
        "metadata": metadata | ({"deletionTimestamp": moment(born)} if is_deleting else {}),
        "spec": {"serverRef": {"name": "db"}} | (spec or {}),
        "status": status or {},
    }


def secret(entries, **metadata):
    data = {key: b64encode(value.encode()).decode() for key, value in entries.items()}
    return {"metadata": metadata, "data": data}


def moment(seconds):
    return f"2030-01-01T00:{seconds // 60:02}:{seconds % 60:02}Z"
