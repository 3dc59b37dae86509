"""Enough of the Hugging Face Hub's protocol for the real client to download and upload, with faults on request."""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

TOKEN = "hf_loopbackTestToken"
DROP = "drop"
DROP_AFTER = "drop after doing it"
HTML_503 = "a proxy's error page"
RATE_LIMITED = "429 with the Hub's own header"
RATE_LIMIT_SECONDS = 280
_REPO = r"(?P<repo>[^/]+/[^/]+?)"


@dataclass
class Repo:
    files: dict = field(default_factory=dict)
    private: bool = False
    gated: bool = False
    commits: int = 0
    # Each is its author, its status and a Repo with its files. They are numbered from 1.
    pull_requests: list = field(default_factory=list)

    def at(self, revision):
        for number, (_, _, repo) in enumerate(self.pull_requests, 1):
            if revision in (f"refs/pr/{number}", repo.sha):
                return repo
        return self

    @property
    def sha(self):
        return hashlib.sha1(repr((self.commits, sorted(self.files))).encode()).hexdigest()


class LoopbackHub(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.models, self.datasets, self.blobs = {}, {}, {}
        self.requests, self.faults, self.card_errors = [], [], []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def add_model(self, name, folder):
        self.models[name] = Repo({path.name: path.read_bytes() for path in folder.iterdir()})

    def add_bpcc(self, hindi, marathi):
        """Two languages, with their columns in different orders, as the real files have them."""
        files = {
            "README.md": "---\nconfigs:\n- config_name: daily\n  data_files: daily/*.tsv\n"
            "- config_name: bpcc-seed-latest\n  data_files:\n"
            "  - {split: hin_Deva, path: bpcc-seed-latest/hin_Deva.tsv}\n"
            "  - {split: mar_Deva, path: bpcc-seed-latest/mar_Deva.tsv}\n---\n",
            "bpcc-seed-latest/hin_Deva.tsv": "src_lang\ttgt_lang\tsrc\ttgt\n"
            + "".join(f"eng_Latn\thin_Deva\t{src}\t{tgt}\n" for src, tgt in hindi),
            "bpcc-seed-latest/mar_Deva.tsv": "tgt\tsrc\tsrc_lang\ttgt_lang\n"
            + "".join(f"{tgt}\t{src}\teng_Latn\tmar_Deva\n" for src, tgt in marathi),
        }
        self.datasets["ai4bharat/BPCC"] = Repo(
            {name: text.encode() for name, text in files.items()}, gated=True
        )

    def fail(self, path_part, fault, times=1):
        """`fault` is a status code, DROP, DROP_AFTER, HTML_503 or RATE_LIMITED."""
        self.faults += [(path_part, fault)] * times


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle_any(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        self.body = self.read_body()
        self.signed_in = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        hub.requests.append(f"{self.command} {path}")
        fault = next((entry for entry in hub.faults if entry[0] in path), None)
        if fault:
            hub.faults.remove(fault)
            if fault[1] == DROP_AFTER:
                self.route(path)
            elif fault[1] == HTML_503:
                self.reply(503, b"<html>Service Unavailable</html>", {"Content-Type": "text/html"})
            elif fault[1] == RATE_LIMITED:
                self.reply(429, {"error": "slow down"}, {"RateLimit": f'"api";r=0;t={RATE_LIMIT_SECONDS}'})
            elif fault[1] != DROP:
                self.reply(fault[1], {"error": "refused"}, {"Retry-After": "0"})
            return
        self.reply(*self.route(path))

    do_GET = do_HEAD = do_POST = do_PUT = handle_any

    def read_body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def reply(self, status, content, headers=None):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def route(self, path):
        hub = self.server
        if path == "/api/validate-yaml":
            errors = [{"message": message} for message in hub.card_errors]
            return 400 if errors else 200, {"errors": errors, "warnings": []}
        if "/xet-write-token/" in path:
            access = {"casUrl": f"{hub.url}/xet", "accessToken": "xet-token", "exp": 2**40}
            return 200, access
        if path.startswith("/xet/"):
            # The Xet store accepts what it is sent, and keeps none of it.
            is_upload = self.command == "POST" and "/v2/" not in path
            return (200, {"was_inserted": True, "result": 1}) if is_upload else (404, {})
        if path.startswith("/blobs/"):
            hub.blobs[path.removeprefix("/blobs/")] = self.body
            return 200, {}
        if self.command == "POST" and not self.signed_in:
            return 401, {"error": "Invalid credentials in Authorization header"}
        if path == "/api/repos/create":
            return self.create(json.loads(self.body))
        for pattern, answer in (
            (rf"/api/(?P<kind>models|datasets)/{_REPO}(/revision/\w+)?", self.info),
            (rf"/api/(?P<kind>models|datasets)/{_REPO}/tree/\w+(/(?P<name>.+))?", self.tree),
            (rf"/api/(?P<kind>datasets)/{_REPO}/paths-info/\w+", self.paths_info),
            (rf"/api/models/{_REPO}/discussions", self.discussions),
            (rf"/api/(?P<kind>models|datasets)/{_REPO}/preupload/main", self.preupload),
            (rf"/api/(?P<kind>models|datasets)/{_REPO}/commit/main", self.commit),
            (rf"/((?P<kind>datasets)/)?{_REPO}\.git/info/lfs/objects/batch", self.batch),
            (
                rf"/((?P<kind>datasets)/)?{_REPO}/resolve/(?P<revision>refs/pr/\d+|\w+)/(?P<name>.+)",
                self.download,
            ),
        ):
            if match := re.fullmatch(pattern, path):
                parts = match.groupdict()
                repo = (hub.datasets if parts.get("kind") == "datasets" else hub.models).get(parts["repo"])
                if repo is None or (repo.private and not self.signed_in):
                    return 404 if self.signed_in else 401, {}, {"X-Error-Code": "RepoNotFound"}
                return answer(repo, parts)
        return 404, {}

    def create(self, request):
        name = f"{request['organization']}/{request['name']}"
        repos = self.server.datasets if request.get("type") == "dataset" else self.server.models
        status = 409 if name in repos else 200
        private = request.get("private", request.get("visibility") == "private")
        repos.setdefault(name, Repo(private=private))
        return status, {"url": f"{self.server.url}/{name}"}

    def info(self, repo, parts):
        siblings = [{"rfilename": name} for name in repo.files]
        return 200, {"id": parts["repo"], "sha": repo.sha, "private": repo.private, "siblings": siblings}

    def tree(self, repo, parts):
        return 200, [
            {"type": "file", "path": name, "size": len(content), "oid": _git_oid(content)}
            for name, content in repo.files.items()
            if name.startswith(parts["name"] or "")
        ]

    def paths_info(self, repo, _):
        asked = parse_qs(self.body.decode())["paths"]
        return 200, [entry for entry in self.tree(repo, {"name": ""})[1] if entry["path"] in asked]

    def discussions(self, repo, parts):
        shared = {"title": "", "createdAt": "2024-01-01T00:00:00.000Z", "isPullRequest": True}
        shared["repo"] = {"name": parts["repo"], "type": "model"}
        listed = [
            shared | {"num": number, "author": {"name": author}, "status": status}
            for number, (author, status, _) in enumerate(repo.pull_requests, 1)
        ]
        return 200, {"discussions": listed, "count": len(listed), "start": 0}

    def download(self, repo, parts):
        repo = repo.at(parts["revision"])
        name, headers = parts["name"], {"X-Repo-Commit": repo.sha}
        if repo.gated and not self.signed_in and name != "README.md":
            return 401, {}, {"X-Error-Code": "GatedRepo"}
        if name not in repo.files:
            return 404, {}, headers | {"X-Error-Code": "EntryNotFound"}
        return 200, repo.files[name], headers | {"ETag": f'"{_git_oid(repo.files[name])}"'}

    def preupload(self, repo, _):
        files = []
        for path in (entry["path"] for entry in json.loads(self.body)["files"]):
            large, content = path.endswith((".safetensors", ".parquet", ".npz")), repo.files.get(path)
            oid = content and (hashlib.sha256(content).hexdigest() if large else _git_oid(content))
            files.append(
                {"path": path, "uploadMode": "lfs" if large else "regular", "shouldIgnore": False, "oid": oid}
            )
        return 200, {"files": files}

    def batch(self, *_):
        objects = json.loads(self.body)["objects"]
        for entry in objects:
            if entry["oid"] not in self.server.blobs:
                entry["actions"] = {"upload": {"href": f"{self.server.url}/blobs/{entry['oid']}"}}
        return 200, {"objects": objects}

    def commit(self, repo, parts):
        for line in map(json.loads, self.body.splitlines()):
            value = line["value"]
            if line["key"] == "file":
                repo.files[value["path"]] = base64.b64decode(value["content"])
            elif line["key"] == "deletedFile":
                del repo.files[value["path"]]
            elif line["key"] == "lfsFile":
                repo.files[value["path"]] = self.server.blobs.get(value["oid"], b"in the Xet store")
        repo.commits += 1
        return 200, {
            "commitOid": repo.sha,
            "commitUrl": f"{self.server.url}/{parts['repo']}/commit/{repo.sha}",
        }


def _git_oid(content):
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
