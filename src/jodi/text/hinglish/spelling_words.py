"""Frequent words of romanised Hindi, written out by hand, because rules do worst on the shortest words."""

from jodi.text.words import folded_set

# Each group is one word, with its usual spellings first. A spelling that follows `<` is read but never
# written, since it is also another word's. A word that stands alone has no safe variant.
_GROUPS = """
hai/h/he/hae hain/hein/h hu/hoon/hun<hoo tha/thaa thi/thee/thii the/thay/thhe ho
nahi/nhi/nahin/nahee/nhin/nahii na/naa kya/kia/kyaa kyun/kyu/kyon/kyo/kiu/kyoon
kyunki/kyuki/kyonki/kyoki bahut/bohot/bhot/bahot/bohut/bht<bhut mein/me/mai/mei main/mai
ka/kaa ki/kii/kee ke/k ko se/sey ne/ney par/pr pe/pey bhi/b/bhee/bi/bhii hi/hee/hii
to/toh/tho aur/or ya/yaa ye/yeh/yah wo/woh/vo/voh<vah jo/joh ek/aik do de/dey le/ley lo
is/iss us/uss isko/issko iska/isska iski/isski iske/isske uska/usska uski/usski uske/usske usko/ussko
ab/abb abhi/abi/abhee kabhi/kbhi/kabi sabhi/sbhi/sabi jab/jb tab/tb kab/kb sab/sb/sabb tak/tk bas/bs/bass
aap/ap aapka/apka aapki/apki aapke/apke aapko/apko aapse/apse apna/apnaa apni/apnee apne/apney
hum/ham/hm hume/humein/hame/hamein/hme hamara/humara/hmara hamari/humari/hmari hamare/humare/hmare
tum/tm tu/tuu tumhe/tumhein/tume/tmhe tumhara/tumara/tmhara tumhari/tumari/tmhari tumhare/tumare/tmhare
mujhe/muje/mjhe/mujhey/mujhy tujhe/tuje/tjhe maine/mene/meine/mainey mera/meraa/mra meri/meree/mri
mere/mre/merey tera/teraa/tra teri/teree/tri tere/terey/tre koi/koyi/koii kuch/kuchh/kch/kuc kisi/kisee/ksi
kar/kr karo/kro karna/krna karne/krne karni/krni karta/krta karte/krte karti/krti karke/krke kare/kre
karein/karen/kren kiya/kiyaa kiye/kie diya/dia liya/lia liye/lie/liy/lye gaya/gya/gayaa gayi/gai/gyi
gaye/gye/gae raha/rha/rahaa rahi/rhi rahe/rhe hua/huwa/huaa hui/huyi/huee hue/huye hoga/hogaa/hga
hogi/hogee honge/hongey hota/hotaa hoti/hotee hote/hotey sakta/skta sakte/skte sakti/skti
chahiye/chahie/chaiye/chaahiye kaise/kese/kaisey kaisa/kesa kaisi/kesi aise/ese/aisey aisa/esa aisi/esi
jaise/jese jaisa/jesa waise/vaise/wese kaun/kon/koun kahan/kahaan yahan/yaha/yha/yahaan
wahan/waha/vaha/wha yahi/yehi/yhi wahi/vahi/whi/wohi kitna/ktna itna/etna lekin/lkin/lekn agar/agr magar/mgr
phir/fir/phr/fr sirf/srf/sirph pehle/pahle/phle/pehele baad/bad saath/sath baat/bat aaj/aj kal/kl
accha/acha/achha/achcha acchi/achi/achhi acche/ache/achhe theek/thik/thk sahi/shi/sahee
zyada/jyada/zyaada/ziada<jada thoda/thora/thodaa bilkul/blkul/bilkool zaroor/jarur/zarur/jaroor
wala/vala/waala/wla wali/vali/waali wale/vale/waale bhai/bhaai/bhae yaar/yar/yr/yrr ji/jee/g
haan/han/haa arey/arre/are matlab/mtlb/matlb pata/pta samajh/smjh/samjh pyaar/pyar/piyar
log logon/logo dekh/dek/dkh dekho/deko/dkho ghar/ghr naam/nam kaam kam/km din dil
mat/mt aa ja/jaa jao/jaao aaya/aya aaye/aye maa/ma yaad/yad raat/rat baar/bar saal
bada/bda/badaa badi/bdi bade/bde ladka/larka/ldka ladki/larki/ldki zindagi/jindagi/zindgi shayad/sayad/shyd
"""
# Words one edit away from another word. A rule may start from them, but must not arrive at them.
DISTINCT = folded_set(
    """
    kam kaam dam daam nam kal kaal bal baal chal chaal jal jaal hal haal mal maal pal paal dal daal tal taal
    gal gaal lal laal sal saal man maan jan jaan dan daan kan kaan tan taan pan paan ban baan dhan dhaan
    mar maar har haar par paar kar kaar sar saar char chaar bhar bhaar tar taar dar daar bas baas pas paas
    rat mat maat pat paat sat saat lat laat hat haat kat kaat khat khaat chat chaat chhat bag baag bhag bhaag
    din deen pita peeta sukh sookh kul kool dhul dhool pul phul phool phal fal sun soon chuna choona mil meel
    bura boora jina jeena sina seena mel mail bel bail ber bair ser sair per pair der dher mela maila sher
    or aur ore kor kaur lot laut shok shauk khol khaul so sau no nau bona bauna mot maut dor daur chok chauk
    kana khana kaana gana ghana gaana bana baana mana maana jana jaana pata paata mara maara hara haara
    bata baata chala chaala kala kaala gala gaala mala maala bhala bhaala saja saza sajaa jara zara raj raaz
    kali kaali khali gali gaali tali taali thali pani paani bari baari bhari sari saari mari maari nari
    kaha kahan kahi kahin kahe kahen kha khaa khan khi kho khe khud kud kood khel kel khol gol ghol ghar gar
    bhai bai bhi bhool bol bhol bola bhola bhara bara baap bhap sab sabh saath sath tak thak tha ta ti te
    dho do dhoka dhaga daag mil mile milen de den le len ho hon ha han hi hin ya yun ki kin ji jin di bin
    chor chhor chod chhod chot chota chhota choti chhoti chudi chhut chut chup chhup chipa jhuk jhel jel
    moti mota motha pita kamal kamaal badal baadal chalak chaalak samaan saman samaj samajh bahar bahaar
    sala saala shala sali sham sam shak sak shor sor sadi shadi saadi pad padh padna padhna pada padha bad
    badh bada badha badi badhi bade badhe pade padhe padi padhi katha kata kita kota kotha gadha gada
    rakh raakh rakhi raakhi bhut bhoot shri nak naak kash kaash pak paak
    """
)
# Spellings that are English words too, and so count as Hindi only among Hindi words.
ALSO_ENGLISH = folded_set(
    """
    to me he do main is the us or hi h k b g ho are say pay bad bat rat bar mat log logo tab hum ham mere
    par pr sab sb ya ye yah yr ma ab bass thee tho lie din ache km mt hm ap aye bi fr fir han dia pe
    lo le de na se ha haa aa aaa so no man pan ban tan dam gal pal mar tar pat sat hat chat bag sun soon
    mail bail pair per ore lot den bin pad jail jan char wah nam gala pita sham mile ale
    mate sale bane mane pile dale use sake hoo gaze tare rate bate bole karen aj
    """
)
# English as it is typed in messages, which edited text does not teach.
CHAT_ENGLISH = folded_set(
    """
    u ur r y n ok okay okk lol lmao rofl omg wtf btw idk imo tbh pls plz plzz thx thanx thnx bro bruh dude
    yeah yea yep yup nah nope hey hii hello bye haha hahaha hehe hmm huh ugh wow yay oh ohh ah aha ooh aww
    gonna wanna gotta kinda dunno gimme lemme im ive dont cant wont didnt doesnt isnt coz cuz bcoz luv rt
    dm pic pics selfie emoji meme insta app sir madam mam dat dis da wat wen gud nyt ppl abt msg
    fav hav shd wud cud iz thanku gudnit xam wifi feb superstar superhit batsman
    """
)


def _variants() -> dict[str, tuple[str, ...]]:
    table: dict[str, tuple[str, ...]] = {}
    for group in _GROUPS.split():
        written, _, only_read = group.partition("<")
        spellings = written.split("/")
        for spelling in [*spellings, *only_read.split("/")] if only_read else spellings:
            # A spelling that two words share is read as the first of them.
            table.setdefault(spelling, tuple(other for other in spellings if other != spelling))
    return table


VARIANTS = _variants()
