<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="ongoing_unreachable">Нет связи с компьютером. Пробуем снова</string>
    <string name="stop_watching_title">Больше не ждём результат</string>
    <string name="stop_revoked">Доступ этого телефона отозван</string>
    <string name="stop_chat_gone">Чат в архиве или больше недоступен этому телефону</string>
    <string name="stop_unsupported">Плагин на компьютере не сообщает результаты</string>
    <string name="stop_not_sent">Сообщение не дошло до агента</string>
    <string name="stop_too_many">Приложение следит только за 32 последними задачами</string>
    <string name="stop_expired">Прошло 24 часа</string>
    <string name="stop_damaged">Данные приложения повреждены, проверьте запущенные задачи сами</string>
    <string name="stop_storage_full">Память телефона заполнена. Освободите место и откройте приложение</string>
</resources>
