<?xml version="1.0" encoding="utf-8"?>
<resources>
    <!-- Notifications -->
    <string name="channel_tasks">Задачи с телефона</string>
    <string name="channel_answers">Ответы агента</string>
    <string name="channel_attention">Нужно ваше решение</string>
    <string name="sending_title">Завершаем передачу</string>
    <string name="sending_text">Телефон ещё обменивается данными с компьютером</string>
    <string name="ongoing_title">Ждём результат задачи</string>
    <string name="ongoing_text">Задача отправлена с этого телефона</string>
    <string name="alert_answer">Ответ готов</string>
    <string name="alert_error">Задача завершилась ошибкой</string>
    <string name="alert_question">Нужен ответ</string>
    <string name="untitled_chat">Чат без названия</string>
    <string name="unknown_upstream_error">неизвестная ошибка провайдера</string>

    <!-- Common actions -->
    <string name="back">Назад</string>
    <string name="cancel">Отмена</string>
    <string name="close">Закрыть</string>
    <string name="hide">Скрыть</string>
    <string name="save">Сохранить</string>
    <string name="loading">Загружаем…</string>
    <string name="connecting">Подключаемся…</string>

    <!-- Pairing -->
    <string name="pairing_title">Подключите компьютер</string>
    <string name="pairing_intro">Создайте приглашение в плагине DSH Mobile на компьютере и откройте его здесь. Оно одноразовое и действует несколько минут.</string>
    <string name="phone_name">Название телефона</string>
    <string name="scan_code">Сканировать QR-код</string>
    <string name="scan_hint">Наведите камеру так, чтобы код на экране компьютера занял весь кадр.</string>
    <string name="open_invitation">Открыть файл приглашения</string>
    <string name="paste_manually">Вставить JSON вручную</string>
    <string name="invitation_json">JSON приглашения</string>
    <string name="review_identity">Проверить компьютер</string>
    <string name="trust_title">Доверять этому компьютеру?</string>
    <string name="trust_message">%1$s\n\nПродолжайте, только если вы сами создали это приглашение. Этот компьютер получит всё, что вы отправите.</string>
    <string name="connect">Подключить</string>
    <string name="identity_direct">Адрес\n%1$s</string>
    <string name="identity_relay">Ретранслятор\n%1$s\n\nМаршрут\n%2$s</string>
    <string name="identity_key">Отпечаток ключа\n%1$s</string>
    <string name="identity_cleartext">Без шифрования: только для разработки.</string>
    <string name="invitation_empty">Приглашение пустое. Вставьте текст с компьютера.</string>
    <string name="invitation_too_large">Это слишком велико для приглашения. Проверьте, что вы скопировали или выбрали.</string>
    <string name="invitation_foreign">Это не приглашение. Оно начинается с { или dshm1:</string>
    <string name="invitation_damaged">Приглашение повреждено или обрезано. Скопируйте его целиком или создайте новое.</string>
    <string name="invitation_newer">Приглашение создано для более новой версии. Обновите DSH Mobile.</string>
    <string name="invitation_expired">Срок приглашения истёк. Создайте новое на компьютере.</string>
    <string name="invitation_clock">Срок приглашения слишком далеко в будущем. Проверьте часы телефона и компьютера.</string>
    <string name="invitation_address">Адрес в приглашении неверный или без шифрования. Проверьте настройки плагина и создайте новое.</string>
    <string name="invitation_certificate">В приглашении неверный сертификат или отпечаток. Создайте новое на компьютере.</string>
    <string name="invitation_certificate_dates">Сертификат компьютера сейчас недействителен. Проверьте часы телефона или обновите сертификат.</string>
    <string name="invitation_no_code">На картинке не найден QR-код. Выберите более чёткую, где код виден целиком.</string>
    <string name="invitation_used">Приглашение уже использовано или истекло. Создайте новое на компьютере.</string>
    <string name="no_camera">Камера недоступна. Откройте приглашение из файла или вставьте его.</string>
    <string name="camera_denied">Нет доступа к камере. Разрешите его в настройках Android или выберите файл.</string>

    <!-- The chat list -->
    <string name="chats">Чаты</string>
    <string name="search_chats">Поиск по чатам</string>
    <string name="new_chat">Новый чат</string>
    <string name="demo">Демо</string>
    <string name="all_workspaces">Все проекты</string>
    <string name="choose_workspace">Выберите проект</string>
    <string name="choose_preset">Выберите агента</string>
    <string name="default_preset">Как на компьютере</string>
    <string name="show_older">Показать старые чаты</string>
    <string name="reading_older">Читаем старые чаты…</string>
    <string name="no_chats">Чатов пока нет. Нажмите +, чтобы начать.</string>
    <string name="no_matches">Чатов с такими словами в названии нет.</string>
    <string name="state_waiting">Ждёт вас</string>
    <string name="state_running">Работает…</string>
    <string name="state_tool">Работает: %1$s</string>
    <string name="state_subagents">Работают субагенты: %1$d</string>
    <string name="state_draft">Черновик</string>
    <string name="state_read_only">Только чтение</string>

    <!-- A chat -->
    <string name="chat_options">Действия с чатом</string>
    <string name="rename_chat">Переименовать чат</string>
    <string name="chat_title">Название чата</string>
    <string name="title_too_long">Слишком длинное название. Сократите его.</string>
    <string name="unsaved_title">Новое название «%1$s» не сохранено. Нажмите, чтобы закончить.</string>
    <string name="choose_model">Выбрать модель</string>
    <string name="choose_effort">Глубина рассуждений</string>
    <string name="message_hint">Сообщение компьютеру</string>
    <string name="will_be_queued">Встанет в очередь</string>
    <string name="send_message">Отправить сообщение</string>
    <string name="steer">Направить</string>
    <string name="steered">Направлено в текущую задачу</string>
    <string name="add_to_queue">В очередь</string>
    <string name="stop_task">Остановить задачу</string>
    <string name="stop_title">Остановить текущую задачу?</string>
    <string name="stop_warning">То, что агент уже сделал на компьютере, не отменится.</string>
    <string name="stopping">Останавливаем…</string>
    <string name="copy_answer">Скопировать ответ</string>
    <string name="copied">Скопировано.</string>
    <string name="not_copied">Слишком длинный текст. Выделите и скопируйте часть.</string>
    <string name="agent_event">Событие агента</string>
    <string name="context">Контекст</string>
    <string name="turn_failed">Ошибка в задаче: %1$s</string>
    <string name="older_on_computer">Более ранние сообщения есть на компьютере.</string>
    <string name="empty_chat">Дайте агенту задачу. Пока он работает, приложение можно закрыть.</string>
    <string name="approval_on_computer">Агент ждёт решения, которое можно принять только на компьютере.</string>
    <string name="chat_unreadable">Состояние этого чата здесь показать нельзя. Откройте его на компьютере.</string>
    <string name="unseen">Доставлено, но ещё не в чате</string>
    <string name="unseen_title">Скрыть эту копию?</string>
    <string name="unseen_warning">Компьютер принял это сообщение. Если оно не появляется, возможно, его там удалили. На компьютере ничего не изменится.</string>

    <!-- The queue -->
    <string name="queue_count">В очереди: %1$d</string>
    <string name="show_queue">Показать очередь</string>
    <string name="hide_queue">Скрыть очередь</string>
    <string name="remove_from_queue">Удалить из очереди на компьютере</string>
    <string name="removing">Удаляем…</string>
    <string name="steer_now">Направить сейчас</string>
    <string name="steering">На следующем шаге</string>

    <!-- Questions -->
    <string name="question_position">Вопрос %1$d из %2$d</string>
    <string name="recommended">Рекомендуется</string>
    <string name="own_answer">Свой ответ</string>
    <string name="send_answer">Отправить ответ</string>
    <string name="next">Далее</string>
    <string name="skip">Пропустить</string>
    <string name="question_answered">Ответ: %1$s</string>
    <string name="question_skipped">Вопрос пропущен</string>
    <string name="answer_unsent">Вопрос «%1$s» закрыт, а ваш ответ не отправлен. В нём было:</string>
    <string name="discard_answer">Удалить неотправленный ответ</string>

    <!-- Attachments -->
    <string name="attach">Прикрепить фото или файл</string>
    <string name="photos">Фото</string>
    <string name="camera">Камера</string>
    <string name="files">Файлы</string>
    <string name="upload_preparing">Готовим…</string>
    <string name="upload_progress">Загружаем… %1$d%%</string>
    <string name="upload_done">Загружено</string>
    <string name="retry_upload">Повторить загрузку</string>
    <string name="remove_attachment">Убрать вложение</string>
    <string name="attachments_failed">Не все вложения загружены. Повторите загрузку или уберите их.</string>
    <string name="attachments_unusable">Не все вложения можно отправить. Уберите их, чтобы продолжить.</string>
    <string name="uploads_missing">Не удалось заново загрузить вложение.</string>
    <string name="file_unreadable">Не удалось прочитать файл. Выберите его снова.</string>
    <string name="file_empty">Файл пустой. Выберите другой.</string>
    <string name="file_too_large">Файл больше 20 МиБ. Выберите файл поменьше.</string>
    <string name="file_undecodable">Не удалось прочитать изображение. Сохраните его в JPEG и выберите снова.</string>
    <string name="files_too_large">В сообщении не больше 200 МиБ. Отправьте этот файл со следующим.</string>
    <string name="too_many_files">В сообщении не больше 20 файлов. Остальные отправьте со следующим.</string>
    <string name="no_preview">Это изображение не удаётся показать.</string>
    <string name="no_app">На телефоне нет подходящего приложения.</string>
    <string name="saved">Сохранено.</string>
    <string name="not_saved">Не удалось записать файл. Освободите место или выберите другую папку.</string>

    <!-- Delivery -->
    <string name="sending">Отправляем…</string>
    <string name="check_delivery">Проверить отправку</string>
    <string name="not_sent">Не отправлено. %1$s</string>
    <string name="send_unannounced">Android блокирует уведомления приложения, поэтому вы можете не узнать об ответе или вопросе агента.</string>
    <string name="refused">Компьютер отказал. %1$s</string>
    <string name="too_long">Не отправлено. Текст больше 32 КиБ: сократите его или приложите файлом.</string>
    <string name="uncertain">Доставка не подтверждена: %1$s. Повторной отправки не будет.</string>
    <string name="no_receipt">На компьютере нет записи об этом.</string>
    <string name="subject_send">сообщение в чат «%1$s»</string>
    <string name="subject_create">новый чат</string>
    <string name="subject_stop">остановка задачи</string>
    <string name="subject_queue">изменение очереди</string>
    <string name="subject_rename">новое название</string>
    <string name="subject_model">смена модели</string>
    <string name="subject_reply">ответ на вопрос</string>
    <string name="abandon">Разобрался на ПК</string>
    <string name="abandon_title">Вы проверили на компьютере?</string>
    <string name="abandon_warning">Команда могла выполниться. Если отправить её снова, агент может сделать то же самое дважды.</string>
    <string name="abandon_confirm">Убрать предупреждение</string>

    <!-- Failures -->
    <string name="offline">Нет связи</string>
    <string name="reconnect">Подключить снова</string>
    <string name="failure_io">Компьютер недоступен. Проверьте сеть и включён ли он.</string>
    <string name="failure_timeout">Компьютер не ответил вовремя. Проверьте сеть.</string>
    <string name="failure_tls">Сертификат не совпадает с ожидаемым, поэтому ничего не отправлено. Проверьте часы телефона или подключитесь заново.</string>
    <string name="failure_relay_busy">Ретранслятор перегружен. Повторите через минуту.</string>
    <string name="failure_relay_unreachable">Ретранслятор недоступен. Проверьте сеть.</string>
    <string name="failure_computer_offline">Компьютер не подключён к ретранслятору. Проверьте, что он включён и DSH запущен.</string>
    <string name="failure_invalid_response">Приложение не понимает ответ компьютера. Обновите приложение и плагин.</string>
    <string name="failure_invalid_request">Компьютер не смог обработать запрос. Если это изображение, оно может быть повреждено.</string>
    <string name="failure_unauthorized">Доступ этого телефона отозван или истёк. Удалите подключение в настройках и подключитесь заново.</string>
    <string name="failure_forbidden">У телефона нет на это прав. Выдайте их на компьютере.</string>
    <string name="failure_not_found">Этого больше нет на компьютере, или у телефона нет доступа.</string>
    <string name="failure_conflict">Чат за это время изменился. Посмотрите и повторите.</string>
    <string name="failure_question_expired">Вопрос уже закрыт.</string>
    <string name="failure_too_large">Слишком большой объём для телефона. Воспользуйтесь компьютером.</string>
    <string name="failure_rate_limited">Компьютер достиг предела запросов. Повторите через минуту.</string>
    <string name="failure_unavailable">DSH на компьютере не готов. Повторите чуть позже.</string>
    <string name="failure_recovery_hold">Команды приостановлены после восстановления. Снимите блокировку на компьютере.</string>
    <string name="failure_other">Компьютер сообщил об ошибке (%1$s). Посмотрите журнал плагина.</string>
    <string name="storage_failed">Не удалось сохранить данные на телефоне. Освободите место и повторите.</string>
    <string name="state_unreadable">Часть сохранённых данных не читается. Если подключение пропало, подключитесь заново.</string>
    <string name="state_lost">Потеряно: %1$s.</string>
    <string name="record_drafts">неотправленные сообщения</string>
    <string name="record_attachments">вложения неотправленных сообщений</string>
    <string name="record_answers">неотправленные ответы</string>
    <string name="record_titles">несохранённые названия чатов</string>
    <string name="record_invitation">введённое приглашение</string>
    <string name="record_command">предупреждение о неподтверждённой отправке</string>

    <!-- Settings -->
    <string name="settings">Настройки</string>
    <string name="notifications">Уведомления</string>
    <string name="notify_switch">Сообщать о результатах задач</string>
    <string name="notify_explained">Для задач с этого телефона, не дольше 24 часов. Пока приложение ждёт, в шторке остаётся беззвучная карточка.</string>
    <string name="notify_blocked">Android блокирует уведомления этого приложения.</string>
    <string name="notify_unsupported">Плагин на этом компьютере не сообщает результаты. Обновите его.</string>
    <string name="open_system_settings">Открыть настройки Android</string>
    <string name="computer">Компьютер</string>
    <string name="this_phone">Этот телефон: %1$s\n%2$s</string>
    <string name="remove_connection">Удалить подключение</string>
    <string name="remove_title">Удалить это подключение?</string>
    <string name="remove_warning">Телефон забудет компьютер, черновики с вложениями и ожидаемые задачи. Чтобы закрыть доступ, отзовите его и на компьютере.</string>
    <string name="remove">Удалить</string>
    <string name="versions">Версии</string>
    <string name="app_version">Приложение %1$s</string>
    <string name="host_versions">Плагин %1$s\nDSH %2$s</string>
</resources>
