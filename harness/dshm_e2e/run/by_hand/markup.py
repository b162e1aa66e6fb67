"""The live page's HTML. It has no script: the screen is a stream of pictures, and the shade a frame that refreshes."""

from collections.abc import Iterable
from html import escape

import segno

from dshm_e2e.phone.device import Notification

STYLE = """
body { font: 15px system-ui, sans-serif; margin: 0; color: #222 }
main { display: flex; flex-wrap: wrap; gap: 28px; margin: 20px }
section { width: 420px }
h1 { font-size: 20px; margin: 0 } h2 { font-size: 15px; margin: 20px 0 6px }
input[type=image] { outline: 1px solid #999; align-self: start }
button { padding: 5px 10px; margin: 2px 2px 2px 0 }
iframe { border: 0; width: 100%; display: block }
textarea { width: 100%; box-sizing: border-box }
.card { background: #eef1f5; border-radius: 8px; padding: 8px 12px; margin: 0 0 6px; overflow-wrap: anywhere }
.trouble { color: #b00; margin: 0 }
"""


def page(buttons: Iterable[str], *, on_lan: bool) -> str:
    pressable = "".join(f'<button name="button" value="{name}">{name}</button>' for name in map(escape, buttons))
    pairing = '<h2>A real phone</h2><a href="pair" target="_blank">Show a new invitation</a>' if on_lan else ""
    return _document(f"""<main>
<input type="image" src="screen" form="touch" alt="The phone's screen. Click to tap it.">
<section><h1>DSH Mobile by hand</h1>
<form id="touch" method="post" action="touch" target="outcome"><h2>A click on the screen is a</h2>
<label><input type="radio" name="hold" value="" checked> tap</label>
<label><input type="radio" name="hold" value="long"> long press</label></form>
<form method="post" action="type" target="outcome"><h2>Text for the field</h2>
<input name="text" size="36" aria-label="Text for the field" autocomplete="off"> <button>Type</button></form>
<form method="post" action="press" target="outcome"><h2>Buttons</h2>{pressable}</form>
<iframe name="outcome" title="What went wrong" height="60"></iframe>{pairing}
<h2>Shade</h2><iframe src="shade" title="Shade" height="320"></iframe></section></main>""")


def shade(notifications: Iterable[Notification]) -> str:
    cards = (f'<p class="card"><b>{escape(n.title or "")}</b><br>{escape(n.text or "")}</p>' for n in notifications)
    return _document("".join(cards) or "No notifications.", refresh=True)


def trouble(text: str, *, refresh: bool = False) -> str:
    return _document(f'<p class="trouble">{escape(text)}</p>', refresh=refresh)


def invitation(text: str, minutes: int) -> str:
    code = segno.make_qr(text, error="M", mode="byte", boost_error=False).svg_inline(scale=5, light="white")
    return _document(f"""<main><div>{code}</div><section><h1>Pair a real phone</h1>
<p>Scan this with the app, or paste the text. It pairs one phone, within {minutes} minutes.</p>
<textarea rows="20" readonly aria-label="The invitation">{escape(text)}</textarea></section></main>""")


def _document(body: str, *, refresh: bool = False) -> str:
    head = (
        f'<meta charset="utf-8"><title>DSH Mobile by hand</title><link rel="icon" href="data:,"><style>{STYLE}</style>'
    )
    again = '<meta http-equiv="refresh" content="1">' if refresh else ""
    return f'<!doctype html><html lang="en"><head>{head}{again}</head><body>{body}</body></html>'
