"""Asks Telegram whether the configured bot, group and users will work. It takes no update, and sends no message."""

from collections.abc import Iterator
from contextlib import aclosing, contextmanager

import telegram
from telegram.constants import ChatAction, ChatMemberStatus

from dshm_plugin.config import Telegram
from dshm_plugin.errors import OwnerError
from dshm_plugin.owner.telegram import refuse_shared_users
from dshm_plugin.telegram.bot import BadToken, Bot, Failure, Permanent

ADMINISTRATORS = (ChatMemberStatus.OWNER, ChatMemberStatus.ADMINISTRATOR)


async def check(settings: Telegram) -> dict[str, object]:
    refuse_shared_users(settings, "telegram_user")
    async with aclosing(Bot(settings)) as bot:
        try:
            me = await _bot(bot)
            group = await _group(bot, me, settings.group_id)
            users = [await _user(bot, group, user_id) for user_id in settings.allowed_users]
            if settings.phone_answers_topic:
                await _topic(bot, group, settings.phone_answers_topic)
            administrators = await bot.call(bot.api.get_chat_administrators(group.id))
        except Failure as failure:
            message = f"{settings.api_url} did not serve the request ({failure}). Check the network and HTTPS_PROXY."
            raise OwnerError("telegram_unavailable", message) from None
    return {
        "valid": True,
        "bot": f"@{me.username}",
        "group": group.title,
        "allowedUsers": list(map(_described, users)),
        "administrators": [_described(each.user) for each in administrators if not each.user.is_bot],
    }


async def _bot(bot: Bot) -> telegram.User:
    try:
        me = await bot.call(bot.api.get_me())
    except BadToken:
        raise OwnerError("telegram_token", "Telegram does not know that token. Copy it from @BotFather.") from None
    if (await bot.call(bot.api.get_webhook_info())).url:
        message = f"@{me.username} has a webhook, which takes its messages. Delete the webhook, or use another bot."
        raise OwnerError("telegram_webhook", message)
    return me


async def _group(bot: Bot, me: telegram.User, group_id: int) -> telegram.ChatFullInfo:
    with _refusal("telegram_group", f"Check the id {group_id}, and add @{me.username} to the group."):
        group = await bot.call(bot.api.get_chat(group_id))
        member = await bot.call(bot.api.get_chat_member(group_id, me.id))
    if not group.is_forum:
        raise OwnerError("telegram_group", "The group has no topics. Turn them on in its settings; its id may change.")
    if not _is_present(member):
        raise OwnerError("telegram_group", f"@{me.username} is not in the group. Add it.")
    if member.status not in ADMINISTRATORS and not me.can_read_all_group_messages:
        cure = "Make it an administrator; or turn off its privacy mode with @BotFather, then remove it and add it again"
        raise OwnerError("telegram_privacy", f"@{me.username} sees only commands. {cure}.")
    return group


async def _user(bot: Bot, group: telegram.ChatFullInfo, user_id: int) -> telegram.User:
    cure = f"Add user {user_id} to the group, or correct the id."
    with _refusal("telegram_user", cure):
        member = await bot.call(bot.api.get_chat_member(group.id, user_id))
    if not _is_present(member):
        raise OwnerError("telegram_user", f"An allowed user is not in the group. {cure}")
    return member.user


async def _topic(bot: Bot, group: telegram.ChatFullInfo, thread_id: int) -> None:
    """The Bot API has no call that looks a topic up, so the bot shows there for a moment as typing."""
    with _refusal("telegram_topic", f"Check that topic {thread_id} exists."):
        await bot.call(bot.api.send_chat_action(group.id, ChatAction.TYPING, thread_id))


@contextmanager
def _refusal(code: str, cure: str) -> Iterator[None]:
    try:
        yield
    except Permanent as failure:
        raise OwnerError(code, f"Telegram says “{failure}”. {cure}") from None


def _is_present(member: telegram.ChatMember) -> bool:
    return member.status not in (ChatMemberStatus.LEFT, ChatMemberStatus.BANNED) and getattr(member, "is_member", True)


def _described(user: telegram.User) -> dict[str, object]:
    return {"id": user.id, "name": user.full_name}
