"""Local servers that stand between Tidemark and a real one, and misbehave on request."""
import contextlib
import http.client
import http.server
import select
import socket
import socketserver
import ssl
import subprocess
import threading
from urllib.parse import urlsplit


@contextlib.contextmanager
def serving(server):
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    with server:
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


def certificate(folder):
    """A self-signed certificate for localhost, and a server's context with it."""
    public, key = folder / "server.pem", folder / "server.key"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes",
                    "-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost", "-keyout", key, "-out",
                    public], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(public, key)
    return public, context


def http_proxy(target, answer, tls=None):
    """answer(request) gives a status and a body, or None to drop the connection. request.forward() asks `target`."""
    class Request(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def forward(self, body=None):
            with contextlib.closing(http.client.HTTPConnection(urlsplit(target).netloc)) as connection:
                connection.request(self.command, self.path, self.body if body is None else body,
                                   {"Content-Type": self.headers.get("Content-Type", "application/json")})
                reply = connection.getresponse()
                return reply.status, reply.read()

        def do_GET(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            reply = answer(self)
            self.close_connection = reply is None
            if reply:
                self.send_response(reply[0])
                self.send_header("Content-Length", str(len(reply[1])))
                self.send_header("Location", target)
                self.end_headers()
                self.wfile.write(reply[1])

        do_POST = do_PUT = do_GET
        disable_nagle_algorithm = True

        def log_message(self, *arguments):
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Request)
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    return serving(server)


def tcp_proxy(port, passes):
    """passes(bytes from the client) is asked after they have been passed on. False cuts the connection."""
    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)) as upstream:
                while True:
                    source = select.select([self.request, upstream], [], [])[0][0]
                    data = source.recv(1 << 20)
                    (upstream if source is self.request else self.request).sendall(data)
                    if not data or (source is self.request and not passes(data)):
                        return

    return serving(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay))
