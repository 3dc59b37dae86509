"""Frequent words whose everyday spelling is settled by habit. The list is model-written."""

from jodi.codemix.letters import standard_form

_ENTRIES = """
है=hai हैं=hain हूँ=hoon हो=ho था=tha थी=thi थे=the थीं=thi हुआ=hua हुई=hui हुए=hue हुये=hue
में=mein मे=me के=ke की=ki का=ka को=ko से=se ने=ne पर=par पे=pe तक=tak लिए=liye लिये=liye
और=aur कि=ki भी=bhi ही=hi तो=toh या=ya न=na ना=na व=va एवं=evam तथा=tatha नहीं=nahi नही=nahi हाँ=haan जी=ji
यह=yeh ये=ye वह=woh वो=woh वे=ve यही=yahi वही=wahi यहाँ=yahan वहाँ=wahan यहीं=yahin वहीं=wahin जहाँ=jahan
मैं=main मैंने=maine मुझे=mujhe हम=hum हमें=humein हमने=humne हमसे=humse हमको=humko हमारा=hamara हमारे=hamare
हमारी=hamari तू=tu तुम=tum तुम्हें=tumhe तुमने=tumne तुम्हारा=tumhara तुम्हारे=tumhare तुम्हारी=tumhari आप=aap
इस=is उस=us इन=in उन=un इसे=ise उसे=use इसी=isi उसी=usi इससे=isse उससे=usse इसमें=isme उसमें=usme जिसमें=jisme
इनमें=inme उनमें=unme जिनमें=jinme इन्हें=inhe उन्हें=unhe जिन्हें=jinhe उन्होंने=unhone इन्होंने=inhone
जिन्होंने=jinhone किस=kis किसे=kise किसी=kisi कोई=koi कई=kai कुछ=kuch सब=sab सभी=sabhi खुद=khud ख़ुद=khud
क्या=kya क्यों=kyun क्योंकि=kyunki कैसे=kaise कहाँ=kahan कहीं=kahin कौन=kaun कब=kab कम=kam काम=kaam
इसलिए=isliye इसलिये=isliye चाहिए=chahiye चाहिये=chahiye लेकिन=lekin हालांकि=halanki ताकि=taaki जबकि=jabki
वाला=wala वाले=wale वाली=wali वालों=walon वैसे=waise वैसा=waisa वजह=wajah वापस=wapas वक्त=waqt वक़्त=waqt
द्वारा=dwara बारे=baare बाद=baad साथ=saath पास=paas बाहर=bahar बीच=beech नीचे=neeche पीछे=peeche ऊपर=upar
पहले=pehle पहला=pehla पहली=pehli फिर=phir बहुत=bahut ज़्यादा=zyada ज्यादा=zyada काफ़ी=kaafi काफी=kaafi
अच्छा=accha अच्छी=acchi अच्छे=acche ठीक=theek बच्चा=baccha बच्चे=bacche बच्चों=bacchon माँ=maa भाई=bhai
सिर्फ=sirf सिर्फ़=sirf ज़रूर=zaroor जरूर=zaroor ज़रूरत=zaroorat जरूरत=zaroorat ज़रूरी=zaroori जरूरी=zaroori
शुरू=shuru रूप=roop पूरा=poora पूरी=poori पूरे=poore दूर=door दूसरा=doosra दूसरी=doosri दूसरे=doosre
सारा=saara सारी=saari सारे=saare पानी=paani खाना=khana प्यार=pyaar दोनों=dono लोगों=logon चीज़=cheez
चीज=cheez चीज़ें=cheezein चीजें=cheezein बातें=baatein ज़िंदगी=zindagi जिंदगी=zindagi सवाल=sawal जवाब=jawab
एक=ek दो=do तीन=teen चार=chaar पाँच=paanch छह=chhe छः=chhe सात=saat आठ=aath नौ=nau दस=das सौ=sau
किया=kiya किए=kiye किये=kiye दिया=diya दिए=diye दी=di ली=li लिया=liya गया=gaya गई=gayi गयी=gayi गईं=gayi
गए=gaye गये=gaye नया=naya नई=nayi नए=naye आ=aa आया=aaya आई=aayi आए=aaye जा=ja जाए=jaye जाएगा=jayega
जाता=jata जाती=jati जाते=jate जाना=jana जाने=jane रहा=raha रही=rahi रहे=rahe करें=karein होंगे=honge
कह=keh कहना=kehna कहने=kehne कहता=kehta कहती=kehti कहते=kehte रह=reh रहना=rehna रहने=rehne रहता=rehta
रहती=rehti रहते=rehte बहन=behen शहर=shehar ओर=ore ॐ=om श्री=shri डॉ=dr द=the ऑफ़=of ऑफ=of एंड=and
स्वयं=swayam पिछले=pichle न्यू=new स्कूल=school कॉलेज=college कंपनी=company पुलिस=police फोन=phone फ़ोन=phone
टीवी=tv ईमेल=email वायरस=virus चीन=cheen ए=e आदमी=aadmi अगले=agle कपड़े=kapde चाहती=chahti
वीं=vi वां=va वें=ve भारतीय=bhartiya आवाज़=awaaz आवाज=awaaz
फल=phal फूल=phool अंग्रेजी=angrezi
"""
CHAT_SPELLINGS = {
    standard_form(word): spelling for word, spelling in (entry.split("=") for entry in _ENTRIES.split())
}
