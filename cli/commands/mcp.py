from ..call import Call, headless


@headless
def command(call: Call) -> None:
    """Serve coding agents over stdio with the Model Context Protocol, read-only."""
    from ..server.serve import make_server

    make_server(call.root).run("stdio")
