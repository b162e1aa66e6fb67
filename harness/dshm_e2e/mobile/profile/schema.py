"""The keys of a profile. Asking for one that the profile lacks raises `Unsupported`, with its name."""

from dshm_e2e.mobile.profile import values
from dshm_e2e.mobile.profile.table import Key, Table, lacking

_SETTING = values.shaped(r"[\w-]+(\.[\w-]+)*", 'the place of a setting, such as "relay.caPath"')


class Views(Table):
    pairing_screen = Key(values.locator)
    paste_manually = Key(values.locator)
    open_invitation = Key(values.locator)
    invitation = Key(values.locator)
    review = Key(values.locator)
    trust_question = Key(values.locator)
    connect = Key(values.locator)
    chat_list = Key(values.locator)
    back_to_list = Key(values.locator)
    message_input = Key(values.locator)
    send = Key(values.locator)
    pending_command = Key(values.locator)
    attach = Key(values.locator)
    from_photos = Key(values.locator)
    from_files = Key(values.locator)
    upload_failed = Key(values.locator)
    retry_upload = Key(values.locator)
    remove_attachment = Key(values.locator)
    download_saved = Key(values.locator)
    show_queue = Key(values.locator)
    remove_from_queue = Key(values.locator)
    steer_now = Key(values.locator)
    steer = Key(values.locator)
    stop = Key(values.locator)
    confirm_stop = Key(values.locator)
    send_answer = Key(values.locator)
    notification_switch = Key(values.locator)


class PageViews(Table):
    """Without any one of these a screen would be misread, so they come all or none."""

    chat = Key(values.locator, required=True)
    title = Key(values.locator, required=True)
    state = Key(values.locator, required=True)
    timeline = Key(values.locator, required=True)
    message = Key(values.locator, required=True)
    failure = Key(values.locator, required=True)
    question_card = Key(values.locator, required=True)
    question = Key(values.locator, required=True)
    question_place = Key(values.locator, required=True)
    approval_hint = Key(values.locator, required=True)
    empty_hint = Key(values.locator, required=True)
    unreadable_hint = Key(values.locator, required=True)
    queue_count = Key(values.locator, required=True)
    queue_item = Key(values.locator, required=True)
    draft = Key(values.locator, required=True)
    chats = Key(values.locator, required=True)
    row = Key(values.locator, required=True)
    row_title = Key(values.locator, required=True)
    narrowed = Key(values.locator, required=True)
    running = Key(values.locator, required=True)
    waiting = Key(values.locator, required=True)
    connecting = Key(values.locator, required=True)
    reconnect = Key(values.locator, required=True)
    sending = Key(values.locator, required=True)
    check_delivery = Key(values.locator, required=True)
    notice = Key(values.locator, required=True)
    not_sent = Key(values.locator, required=True)


class Translations(Table):
    en = Key(values.text, required=True)
    ru = Key(values.text)

    def of(self, language: str) -> str:
        return str(getattr(self, language))


class StopReasons(Table):
    revoked = Key(values.names)
    chat_gone = Key(values.names)
    unsupported = Key(values.names)
    not_sent = Key(values.names)
    too_many = Key(values.names)
    expired = Key(values.names)
    damaged = Key(values.names)
    storage_full = Key(values.names)


class NoticeLook(Table):
    id = Key(values.number, required=True)
    channel = Key(values.text, required=True)
    title = Key(Translations, required=True)


class OngoingLook(NoticeLook):
    text = Key(Translations, required=True)
    unreachable_text = Key(Translations)


class StoppedLook(NoticeLook):
    reasons = Key(StopReasons, required=True)


class NoticeLooks(Table):
    chat_tag = Key(values.pattern_with_group)
    ongoing = Key(OngoingLook)
    sending = Key(NoticeLook)
    answer = Key(NoticeLook)
    error = Key(NoticeLook)
    question = Key(NoticeLook)
    stopped = Key(StoppedLook)


class AppRecords(Table):
    watches = Key(values.text)
    pairing = Key(values.text)


class AppProfile(Table):
    package = Key(values.shaped(r"\w+(\.\w+)+", 'a package name such as "org.example.app"'), required=True)
    same_words = Key(values.switch)
    words = Key(values.words)
    failed_request_log = Key(values.pattern)
    records = Key(AppRecords)
    views = Key(Views)
    screen = Key(PageViews)
    notifications = Key(NoticeLooks)


class PluginProfile(Table):
    command = Key(values.command, required=True)
    install = Key(values.command, required=True)
    verbs = Key(values.names_or_all)
    settings = Key(values.settings)
    process = Key(values.names)
    ready_line = Key(values.text)
    log = Key(values.shaped(r"\w[\w.-]*", 'the name of a file beside the configuration, such as "plugin.log"'))
    forward_port_setting = Key(_SETTING)
    authority_setting = Key(_SETTING)
    authority_variable = Key(values.shaped(r"[A-Za-z_]\w*", 'a name such as "NODE_EXTRA_CA_CERTS"'))
    sqlite = Key(values.switch)
    state_files = Key(values.names_or_all)
    device_outcomes = Key(values.switch)
    separate_rates = Key(values.switch)
    question_times = Key(values.switch)
    marks_notes = Key(values.switch)
    frees_stranded = Key(values.switch)

    @property
    def trusts_relay(self) -> bool:
        return self.has("authority_setting") or self.has("authority_variable")

    @property
    def has_relay_route(self) -> bool:
        """Unless the connector's streams pass the recorder, nothing on that route can be judged."""
        return self.trusts_relay and self.has("forward_port_setting")

    def require_relay_route(self) -> None:
        if not self.trusts_relay:
            raise lacking("plugin.authority_setting or plugin.authority_variable")
        self.require("forward_port_setting")

    def require_among(self, key: str, item: str) -> None:
        listed = self.values.get(key) or ()
        if listed is not True and item not in listed:
            raise lacking(f'"{item}" in plugin.{key}')


class RelayProfile(Table):
    command = Key(values.command, required=True)
    sqlite = Key(values.switch)
    forwarded_for = Key(values.switch)
    certificate_reload = Key(values.switch)


class Profile(Table):
    version = Key(values.number, required=True)
    name = Key(values.text, required=True)
    app = Key(AppProfile)
    plugin = Key(PluginProfile)
    relay = Key(RelayProfile)
