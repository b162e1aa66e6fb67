"""The app's views, by the texts and descriptions that its user meets, in English and Russian."""

from dshm_e2e.phone.device import Locator

PAIRING_SCREEN = Locator.text("Connect your computer", "Подключите компьютер")
PASTE_MANUALLY = Locator.text("Paste JSON manually", "Вставить JSON вручную")
INVITATION = Locator.text("Invitation JSON", "JSON приглашения")
REVIEW = Locator.text("Review computer identity", "Проверить компьютер")
TRUST_QUESTION = Locator.text("Trust this computer?", "Доверять этому компьютеру?")
CONNECT = Locator.text("Connect", "Подключить")

CHAT_LIST = Locator.text("Search chats", "Поиск по чатам")

BACK_TO_LIST = Locator.description("Chats", "Чаты")
MESSAGE_INPUT = Locator.description(
    "Message your computer", "Сообщение компьютеру", "Will be queued", "Встанет в очередь"
)
SEND = Locator.description("Send message", "Отправить сообщение")
ATTACH = Locator.description("Attach photo or file", "Прикрепить фото или файл")
FROM_PHOTOS = Locator.text("Photos", "Фото")
FROM_FILES = Locator.text("Files", "Файлы")
UPLOAD_FAILED = Locator.prefix("Some attachments", "Не все вложения")
RETRY_UPLOAD = Locator.description("Retry upload", "Повторить загрузку")
REMOVE_ATTACHMENT = Locator.description("Remove attachment", "Убрать вложение")
SHOW_QUEUE = Locator.description("Show queue", "Показать очередь")
REMOVE_FROM_QUEUE = Locator.description("Remove from queue on computer", "Удалить из очереди на компьютере")
STEER_NOW = Locator.description("Steer now", "Направить сейчас")
STEER = Locator.text("Steer", "Направить")
STOP = Locator.description("Stop task", "Остановить задачу")
CONFIRM_STOP = Locator.text("Stop task", "Остановить задачу")
SEND_ANSWER = Locator.text("Send answer", "Отправить ответ")
PENDING_COMMAND = Locator.text("Sending…", "Отправляем…", "Check delivery", "Проверить отправку")
