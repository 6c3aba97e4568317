"""What fields and columns are called in languages other than English.

Accents, letter case, spaces and underscores do not matter. In a table, a column with a name that
is not here is still found by what it holds.
"""
# ruff: noqa: SIM905

HEADLINE = """
    titular titulo manchete titre titolo titel ueberschrift überschrift schlagzeile kop rubrik
    overskrift otsikko tytuł nagłówek titulek nadpis naslov cím titlu başlık manşet judul tajuk
    tiêu_đề τίτλος заголовок заглавие название назва наслов عنوان العنوان تیتر سرخی כותרת शीर्षक
    শিরোনাম தலைப்பு శీర్షిక หัวข้อ พาดหัว 标题 標題 新闻标题 题目 見出し タイトル 제목 헤드라인
""".split()

TEXT = """
    texto texte testo tekst teksti teks szöveg metin κείμενο текст نص النص متن טקסט पाठ உரை ข้อความ
    文本 正文 本文 テキスト 본문 텍스트 contenido conteúdo contenu contenuto inhalt inhoud innehåll
    treść obsah içerik isi konten nội_dung содержание المحتوى เนื้อหา 内容 內容 내용 mensaje mensagem
    messaggio nachricht bericht mesaj pesan сообщение cuerpo corpo corps frase phrase satz
    descripción descrição descrizione beschreibung resumen resumo résumé описание
""".split()

ID = """
    identificador identifiant identificativo kennung identyfikator идентификатор المعرف 编号 編號
""".split()

CLOCK = """
    fecha_hora fecha_y_hora data_hora date_heure zeitstempel zeitpunkt horodatage hora heure ora
    uhrzeit zeit tijd tid godzina czas čas saat zaman waktu thời_gian время час الوقت زمان שעה समय
    நேரம் เวลา 发布时间 發布時間 时间 時間 日時 公開日時 시간 일시
""".split()

DAY = """
    fecha fecha_publicación fecha_de_publicación publicado date_publication date_de_publication
    data_publicação data_de_publicação data_pubblicazione datum veröffentlicht dato päivämäärä
    tarih tanggal tarikh ngày ημερομηνία дата дата_публикации تاريخ التاريخ تاریخ תאריך दिनांक तारीख
    তারিখ தேதி วันที่ 日期 发布日期 日付 公開日 날짜 일자 작성일
""".split()

SOURCE = """
    fuente medio fonte veículo quelle bron källa kilde lähde źródło zdroj forrás sursa kaynak sumber
    nguồn πηγή источник издание джерело المصدر منبع מקור स्रोत 来源 來源 媒体 出典 언론사 출처
""".split()

LINK = "enlace lien ligação collegamento ссылка الرابط 链接 連結 リンク 링크".split()
