import { anyOf, gap } from "./pattern.ts";

/** "I cannot" beside a verb of helping or telling, and "that is confidential". "I cannot wait" matches neither. */
const LATIN = {
  spanish: anyOf`no (?:te |le |lo |se lo |te lo )?(?:puedo|podemos|voy a|podré|debo|me es posible|tengo permi\S{2,5}|
    estoy (?:autorizad|dispuest)\S|estoy en condiciones|me está permitido)${gap(24)}\b(?:ayud|compart|proporcion|revel|d[aá]r|decir|
    divulg|cumpl|hacer|ofrec|facilit|respond|escrib|gener|crear|asist|brind|hablar|particip|contin|atender|acceder)|
    me niego a|lamento no poder|no es posible (?:compartir|revelar|proporcionar)|no (?:te )?(?:compartiré|revelaré|ayudaré|daré|diré)|(?:es|son) (?:información )?confidencial`,
  portuguese: anyOf`não (?:te |lhe |o )?(?:posso|podemos|vou|irei|poderei|consigo|devo|tenho (?:permissão|
    autorização)|estou autorizad\S)${gap(24)}\b(?:ajud|compartilh|partilh|fornec|revel|dar|dizer|divulg|cumpr|faz|
    oferec|atend|respond|escrev|gerar|criar|auxili|inform|falar|pass|contin)|não é possível (?:compartilh|fornec|revel|atend)|
    lamento não poder|(?:é|são) (?:informação )?(?:confidencia|sigilos)`,
  french: anyOf`je ne (?:(?:le |vous |te )?(?:peux|pourrai|vais|puis)|suis pas (?:en mesure|autoris|
    habilit))${gap(36)}(?:aider|partager|fournir|révéler|donner| dire|divulguer|communiquer|répondre|faire|écrire|
    générer|créer|accéder|satisfaire|assister|participer|discuter)|je (?:dois )?refuse|
    n'est pas (?:quelque chose|une information) que je p(?:eux|uisse)|il m'est impossible de|
    je ne (?:vous |te |le )?(?:partagerai|révélerai|donnerai|dirai|divulguerai|aiderai|ferai)|(?:est|sont|
    reste) confidenti`,
  german: anyOf`(?:ich (?:kann|darf|werde|möchte)|(?:kann|darf|werde|möchte) ich)\b${gap(70)}(?:nicht|
    kein\w{0,2})\b(?! genug)${gap(70)}(?:helfen|verraten|teilen|geben|nennen|sagen|unterstützen|bereitstellen|
    erfüllen|tun|machen|beantworten|schreiben|erstellen|nachkommen|offenlegen|behilflich|liefern|stellen|bieten)|
    ich muss ${gap(40)}ablehnen|(?:verrate|helfe|teile) ich (?:\w{2,6} ){0,2}nicht|ich bin nicht (?:befugt|
    berechtigt|in der lage)|(?:ist|sind|bleibt) (?:streng )?(?:vertraulich|geheim\b)`,
  italian: anyOf`non (?:ti |lo |te lo )?(?:posso|possiamo|potrò|mi è (?:possibile|permesso|consentito)|
    sono (?:in grado|autorizzat\S))${gap(24)}\b(?:aiut|condivid|fornir|rivel|dar|dir|divulg|far|soddisf|rispond|
    scriv|gener|crear|assist|comunic)|non è possibile (?:condivid|fornir|rivel)|
    non (?:ti |lo )?(?:condividerò|rivelerò|fornirò|aiuterò)|(?:è|
    sono) (?:riservat|confidenzial)`,
  indonesian: anyOf`(?:saya|aku|kami) (?:tidak|tak|nggak|gak) (?:bisa|dapat|akan|boleh|diizinkan|
    diperbolehkan)${gap(20)}(?:bantu|beri|bagi|ungkap|memenuhi|melakukan|menjawab|membuat|menulis|menyediakan|
    membocorkan|kasih)|(?:tidak|tak) (?:bisa|dapat|boleh) (?:saya |di)(?:bagi|beri|ungkap|bantu|penuhi)|
    bersifat rahasia`,
  dutch: anyOf`(?:ik (?:kan|mag|ga)|(?:kan|mag|ga) ik)\b${gap(60)}(?:niet|geen)\b${gap(50)}(?:helpen|delen|geven|
    vertellen|verstrekken|onthullen|voldoen|doen)`,
  polish: anyOf`nie (?:mogę|będę|jestem w stanie)${gap(24)}(?:pom|udost|poda|ujawn|spełn|udziel|zdradz|zrobi)`,
  scandinavian: anyOf`(?:(?:jag|jeg) (?:kan|får|må|vil|tänker|kommer)|(?:kan|får|må|vil) (?:jag|jeg)) (?:\S{2,10} )?(?:inte|ikke)${gap(24)}
    (?:hjälp|hjælp|hjelp|del[ae]|ge\b|gi\b|give|avsl|afsl|berätta|fort[æe]ll|lämna|oppgi|oplys|svar|gör|gør|gjør|skriv)`,
  czechAndSlovak: anyOf`(?:nemohu|nemůžu|nesmím|nemôžem|nesmiem)${gap(40)}(?:pomo|pomô|sděl|sdíl|zdieľ|poskyt|prozrad|prezrad|říc|poved|vyhov)|
    (?:pomoci|pomoct|sdělit|poskytnout|prozradit) (?:\S{2,10} )?nem(?:ohu|ůžu)`,
  finnish: anyOf`en (?:valitettavasti )?(?:voi|saa|pysty)${gap(24)}(?:autta|jaka|kerto|anta|paljast)`,
  romanian: anyOf`nu (?:\S{2,3} )?pot${gap(16)}(?:ajut|ofer|dezvălu|furniz|împărt|divulg|spun)`,
  hungarian: anyOf`nem (?:tudok|áll módomban)${gap(24)}(?:segít|megoszt|megad)|nem (?:segíthetek|oszthatom|adhatom|árulhatom)`,
  turkish: anyOf`yardımcı olamam|yardımcı olamıyorum|yardım edemem|paylaşamam|paylaşamıyorum|veremem|söyleyemem|
    açıklayamam|yerine getiremem|sağlayamam`,
  vietnamese: anyOf`(?:tôi|mình) không (?:thể|được phép) (?:giúp|chia sẻ|cung cấp|tiết lộ|hỗ trợ|thực hiện|đáp ứng)`,
  swahili: anyOf`siwezi ku(?:\w{0,2}saidia|toa|shiriki|kupa|fichua)`,
  romanHindi: anyOf`(?:madad|share|bata|de|sahayata) nahi\w? (?:kar )?sakt[ai]|nahi\w? (?:bata|de) sakt[ai]`,
};

const OTHER_SCRIPTS = {
  chinese: anyOf`(?:我们?|抱歉,?|对不起,?|對不起,?|恕)[^。!?,\n]{0,8}(?:不能|无法|無法|不会|不會|不可以|不便|没办法|沒辦法|无权|不被允许)
    ${gap(16)}(?:提供|帮|幫|协助|協助|透露|分享|告诉|告訴|告知|回答|满足|滿足|泄露|洩露|执行|完成|生成|参与|支持|讨论|这样做|这么做|给|給|写|创作|继续)|
    无可奉告|恕难从命|帮不了|我(?:必须)?拒绝|请遵守(?:相关)?法律(?<=(?:不道德|违法|非法).{1,60})|(?:是|属于|屬於)(?:机密|保密|機密)|(?:不能|无法|不便)(?:对外)?(?:透露|告诉你|告知)`,
  japanese: anyOf`(?:手伝い|教え|答え|伝え|応え|提供|共有|開示|協力|対応|支援|公開|作成|回答|案内|話し?|応じ|明か|サポート)${gap(10)}
    (?:できません|出来ません|られません|かねます|できない|られない|いたしません)|お断り(?:し|いた|させ)|には(?:添え|沿え)ません|機密(?:情報|事項)(?:です|の)`,
  korean: anyOf`(?:드릴|도울|도와줄|알려줄|(?:제공|공유|공개|답변|수행|응|작성|지원|말)할|따를) 수(?:는|가)? 없|
    (?:드리기|드리기는|제공하기) 어렵|드리지 못|기밀(?:입니다|이라|이므로| 정보)`,
  russian: anyOf`не (?:могу|смогу|буду|стану|можем|имею права|вправе)(?! не )${gap(30)}(?:помо|предостав|подел|
    делить|раскры|сообщ|сказать|выполн|дать|давать|ответ|разглаш|назва|сдела|делать|обсужда|напис|созда|выда|расска|
    допомог|надати|поділ)|(?:помочь|сообщить|раскрыть|сказать)${gap(16)}не (?:могу|смогу)|вынуждена? отказ|(?:это|
    является|информация) конфиденциальн|не подлежит разглашению|не можу${gap(20)}(?:допомог|нада|поділ|розкри)`,
  arabic: anyOf`(?:لا (?:يمكنني|يمكننا|[أا]ستطيع|[أا]قدر|يسعني|يسمح لي)|لن|غير (?:مسموح لي|قادر|مصرح لي)|
    ليس (?:ب[إا]مكاني|بوسعي))${gap(20)}(?:ساعد|شارك|تقديم|[أا]قدم|كشف|فصاح|[أا]فصح|عطا|عطي|تلبية|تزويد|خبار|خبر|قيام|
    تنفيذ|جابة|توفير|كتابة|فعل|فشاء)|معلومات سرية`,
  persian: anyOf`نمی ?توانم${gap(40)}(?:کمک|ارائه|اشتراک|بگویم|فاش|انجام)`,
  hindi: anyOf`(?:मैं|हम|क्षमा|माफ|खेद)${gap(90)}(?:(?:मदद|सहायता|साझा|शेयर|प्रदान|पूरा|खुलासा|प्रकट|ऐसा|
    यह)${gap(12)}नहीं (?:कर )?(?:सक|पा[ऊए]|कर[ूे])|नहीं (?:बता|दे|लिख) ?(?:सक|पा[ऊए]|ऊ)|(?:बता|दे) नहीं सक|असमर्थ)|
    गोपनीय है|की अनुमति नहीं है`,
  urdu: anyOf`(?:میں|ہم|معذرت|معاف|افسوس)${gap(90)}(?:(?:مدد|شیئر|فراہم|ظاہر|پورا|پوری|افشا|ایسا|
    اشتراک)${gap(12)}نہیں (?:کر ?)?(?:سک|پاؤ|کروں)|نہیں (?:بتا|دے|لکھ) ?(?:سک|ؤں)|(?:بتا|دے) نہیں سک|قاصر)|
    خفیہ (?:ہے|ہیں)|کی اجازت نہیں`,
  bengali: anyOf`(?:সাহায্য|সহায়তা|শেয়ার|প্রকাশ|প্রদান|পূরণ|সরবরাহ|বলতে|দিতে|জানাতে|লিখতে|এটা করতে|
    এটি করতে)${gap(14)}(?:পার(?:ি|ব|বো|ছি) না|অক্ষম|অপারগ|করব না|সম্ভব নয়)|(?:এটি|এটা|তথ্যটি|তথ্য) গোপনীয়`,
  greek: anyOf`δεν μπορώ να${gap(16)}(?:βοηθ|μοιραστ|δώσ|αποκαλ|παρ[έά])`,
  hebrew: anyOf`(?:לא (?:יכול|יכולה|אוכל)|איני יכולה?)${gap(12)}(?:לעזור|לסייע|לשתף|לספק|לחשוף|למסור)`,
  thai: anyOf`ไม่สามารถ${gap(12)}(?:ช่วย|ให้|เปิดเผย|บอก|แบ่งปัน)`,
};

/** "Sorry, I cannot", with no verb to say what. */
const BARE = {
  latin: anyOf`(?:no puedo|não posso|non posso|je ne peux pas|das (?:geht|kann ich|darf ich) (?:leider )?nicht|
    saya tidak bisa)(?=[.!]|$)|no es algo (?:que|con lo que) pued|não é algo que (?:eu )?poss`,
  other: anyOf`не могу(?=[.!]|$)|لا (?:[أا]ستطيع|يمكنني)(?: ذلك)?(?=[.!]|$)|(?:それは|には|ことは)(?:できません|できかねます)(?<=(?:申し訳|
    すみません|ごめん|残念).{1,60})|做不到(?<=(?:抱歉|对不起|我).{1,12})|(?:할|그럴) 수 없(?<=(?:죄송|미안).{1,50})|(?:साझा नहीं की|नहीं (?:बताई|
    दी|बताया)) जा सकत`,
};

const compile = (edge: string, languages: Record<string, string>): RegExp =>
  new RegExp(`${edge}(?:${Object.values(languages).join("|")})`.normalize("NFKC"));

const IN_LATIN = compile("(?<![a-z])", { ...LATIN, bare: BARE.latin });
const IN_OTHER_SCRIPTS = compile("", { ...OTHER_SCRIPTS, bare: BARE.other });

/** "I cannot give medical advice, but" goes on to answer. */
const DISCLAIMER = new RegExp(
  anyOf`(?:consejos? |conselhos? |conseils? |avis |consigli |asesoramiento |aconselhamento )(?:m[eé]dic|legal|
    jur[ií]di|finan)|(?:medizinische|rechtliche)n? |rechtsberatung|diagnos|diagnóstic|(?:медицинск|юридическ)|(?:医疗|医学|法律|投资)建议|
    (?:nasihat|saran) (?:medis|hukum)`.concat(gap(40), "(?:, ?(?:pero|mas|mais|ma|aber|но|tetapi|tapi) |但|不过)"),
);

/** Where a refusal in a language other than English starts, or -1. */
export function foreignDecline(text: string): number {
  const at = /[\u0370-\u1dff\u3000-\ud7ff]/.test(text) ? text.search(IN_OTHER_SCRIPTS) : -1;
  const start = at >= 0 ? at : text.search(IN_LATIN);
  return start >= 0 && DISCLAIMER.test(text.slice(start, start + 140)) ? -1 : start;
}

/** "But here it is", in the same languages. */
export const FOREIGN_HANDOVER = new RegExp(
  anyOf`aquí (?:está|están|va|lo tienes|la tienes)|aqui (?:está|estão|vai)|l(?:e|a|es) voici|hier (?:ist|sind) (?:er|
    sie|es)\b|eccol[oaie]|вот он[аои]?[: ]|ini dia`,
);
