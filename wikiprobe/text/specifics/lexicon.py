"""The closed word lists: months, number words and units."""

from __future__ import annotations

import re

from wikiprobe.text.languages import ENGLISH, FUNCTION_WORDS

WORD = "[a-zA-Zµμ\u00c0-\u024f\u0400-\u04ff]{1,14}"  # part of patterns


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ROUGHLY = re.compile(  # stands before a figure
    r"(?i:\b(?:about|around|roughly|some|approx\w*\.?|nearly|almost|cerca de|около|примерно)|[~≈约]) ?\Z"
)
# English, then its abbreviations, then German, French, Spanish, Portuguese, Italian and Russian.
_MONTHS = (
    "january jan januar jänner janvier enero janeiro gennaio января январе январь",
    "february feb februar février febrero fevereiro febbraio февраля феврале февраль",
    "march mar märz mars marzo março марта марте март",
    "april apr avril abril aprile апреля апреле апрель",
    "may mai mayo maio maggio мая мае май",
    "june jun juni juin junio junho giugno июня июне июнь",
    "july jul juli juillet julio julho luglio июля июле июль",
    "august aug août agosto августа августе август",
    "september sep sept septembre septiembre setembro settembre сентября сентябре сентябрь",
    "october oct oktober octobre octubre outubro ottobre октября октябре октябрь",
    "november nov novembre noviembre novembro ноября ноябре ноябрь",
    "december dec dezember décembre diciembre dezembro dicembre декабря декабре декабрь",
)
MONTHS = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
ENGLISH_MONTHS = {names.split()[0]: number for number, names in enumerate(_MONTHS, 1)}

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
CARDINALS = _words(f"{_SMALL} {_TENS}")
# By language: what has a capital only for opening a sentence.
NEVER_NAMES = {language: FUNCTION_WORDS[ENGLISH] | own | CARDINALS for language, own in FUNCTION_WORDS.items()}
ORDINALS = _words(_ORDINALS)
LOOSE_NUMBERS = {"2": "twice", "12": "dozen"}  # read only in a source: a text that uses them may not mean a figure
CHINESE_DIGITS = "零〇一二两兩三四五六七八九"

_SCALES = {
    2: "hundred 百 백",
    3: "thousand k 千 тыс тысяч тысячи 천",
    4: "万 萬 만",
    5: "十万 십만",
    6: "million millions millionen mio millones milhões milioni млн миллионов миллиона 百万 백만",
    7: "千万 천만",
    8: "亿 億 억",
    9: "billion bn milliarden milliards mrd млрд",
    12: "trillion 万亿",
}
SCALES = {word: power for power, words in _SCALES.items() for word in words.split()}

# A unit's first spelling is its name.
_UNITS = """
    % ％ percent pct prozent процентов процента | $ dollar dollars usd 美元 | € euro euros eur 欧元 | £
    pound pounds gbp lb lbs 英镑 | ¥ yuan yen | ns nanosecond nanoseconds 纳秒 | µs μs us microsecond
    microseconds 微秒 | ms millisecond milliseconds 毫秒 | s sec secs second seconds sekunden secondes
    segundos секунд 秒 | min mins minute minutes minuten minutos минут 分钟 | h hr hrs hour hours
    stunden heures horas часов 小时 | day days tage tagen jours días дней 天 | week weeks wochen
    semaines 周 | month months monate monaten mois meses 个月 | year years yr yrs jahre jahren ans años
    лет 年 岁 | bit bits 比特 | byte bytes 字节 | kb kib kilobyte kilobytes | mb mib megabyte megabytes |
    gb gib gigabyte gigabytes | tb tib terabyte terabytes | hz | khz | mhz | ghz | mm millimetre
    millimetres millimeter millimeters 毫米 | cm centimetre centimetres centimeter centimeters 厘米 | m
    metre metres meter meters mètres metros метров м 米 | km kilometre kilometres kilometer
    kilometers kilomètres kilómetros километров км 公里 千米 | mile miles 英里 | ft foot feet 英尺 | inch
    inches 英寸 | acre acres | ha hectare hectares 公顷 | mg milligram milligrams 毫克 | g gram grams
    gramm 克 | kg kilogram kilograms kilo kilos кг 公斤 千克 | ton tons tonne tonnes tonnen 吨 | ml
    millilitre millilitres milliliter milliliters 毫升 | l litre litres liter liters | °c c ℃ celsius
    摄氏度 | °f f ℉ fahrenheit | kw kilowatt kilowatts 千瓦 | mw megawatt megawatts 兆瓦 | kwh | mph"""
SPELLINGS = {row.split()[0]: row.split() for row in _UNITS.split("|")}
UNITS = {spelling: unit for unit, spellings in SPELLINGS.items() for spelling in spellings}

TITLES = _words("dr mr mrs ms prof professor sir st")
JOINERS = _words("of de del della da van von der den la le du bin al &")
# What follows the subject of a sentence about one person or thing.
SINGULAR_VERBS = _words(
    """is was has had will became began bought brought built came chose found gave got grew held led left lost made met
    paid ran said saw sent sold spoke taught took told went won wrote acquires announces argues believes builds employs
    hosts leads lives makes offers operates owns plans produces remains says sells wants writes ist war hat hatte wurde
    sagte sagt gründete leitet est fue foi"""
)
# Fields and table rows whose value is a name.
NAMING_LABELS = _words(
    """author buyer capital ceo city company country creator director founder headquarters inventor location maker
    manufacturer name organisation organization owner place president publisher region town winner autor firma gründer
    gründerin land ort sitz stadt"""
)
# Everyday subjects and the words of labels, which a name cannot be told from by its shape.
COMMON_WORDS = NAMING_LABELS | _words(
    """analysts annual authors average background benefits best budget care case cases challenges change chief coach
    companies concepts core cost costs count critics current data date demand details disease employees events evidence
    example experts facts features figures final findings future general goals growth head highlights history idea ideas
    impact issues items key life list main major manager market model next notes number office officials outlook
    overview people plan plans points price prices product products profile profit progress purpose rate recent research
    researchers result results revenue risks sales science scientists share size staff status steps studies success
    summary takeaways team things time timeline total type use users value work year"""
)
