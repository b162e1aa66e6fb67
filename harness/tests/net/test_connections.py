import json

from dshm_e2e.net.connections import Connections


def test_only_new_connections_of_the_named_links_count():
    lines = []

    def log(message, name="near", **fields):
        lines.append(json.dumps({"name": name, "message": message, **fields}) + "\n")

    log("Accepted client", client="a:1")
    connections = Connections(lambda: "".join(lines))
    log("Remove link a:1upstream from ToxicCollection", link="a:1upstream")
    log("Accepted client", "far", client="a:2")
    assert connections.on(["near"]) == (set(), set())

    log("Accepted client", client="a:3")
    log("Unable to open connection to upstream", client="a:3")
    log("Accepted client", client="a:4")
    log("Remove link a:4downstream from ToxicCollection", link="a:4downstream")
    log("Accepted client", client="a:4")
    lines.append('{"half a line')
    assert [len(each) for each in connections.on(["near"])] == [1, 2]
