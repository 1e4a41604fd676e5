// Any other word that starts a customer's sentence, and that the log does not explain, may be a name.

const ENGLISH = `about absolutely according actually add additionally address after afternoon again agreed ah all
  almost alright already also alternatively although always am an and another any anybody anyone anything anyway
  apologies apparently apply appreciate appreciated are as ask assuming at awesome back based basically be because
  been before besides best better book both bring brilliant but buy by bye call calling can cancel cannot card
  certainly change charge cheers check checking close come confirm confirmed contact continue cool correct could
  currently damn dear definitely delete did do does doing done during each either else email enough even evening
  ever every everyone everything exactly excellent exchange excuse fair fantastic feel finally find fine first fix
  for forget from get getting give given glad go going good goodbye got great greetings guess had hang happy has have
  having he hello help her here hey hi his hmm hold honestly hope hopefully hoping how however huh id ideally if in
  instead is it its just keep kindly last later leave let like listen look looking looks lovely make makes many may
  maybe me meanwhile might mine more morning most move much must my nah name need neither never new next nice no
  nobody none nope not note nothing now number of oh ok okay on once one only oops open or order other otherwise our
  overall pay payment perfect perhaps phone please plus possibly probably proceed put quick rather reach really
  refund regarding regardless regards remove replace return right run same say second see seems send seriously set
  shall she ship should show since sincerely so some somebody someone something sometimes sorry sounds speak start
  still stop such super sure switch take talk tell text thank thanks that the their then there these they think this
  those though three to today tomorrow too totally transfer try trying turn two ugh uh um understood unfortunately
  unless until update urgent use using very wait want was we well were what whatever when where whether which
  whichever while who whose why will with without wonderful would wow yeah yep yes yesterday yet you your yup`;

/** Spanish, Portuguese, French, Italian, German and Dutch, without accents. */
const OTHERS = `buenas buenos como cual cuando el es esta gracias hola la las lo los mi mis necesito para pero por
  puede puedo que quiero quisiera si soy tengo vale
  boa bom eu meu minha nao obrigada obrigado oi ola pode preciso quero sim sou
  bonjour bonsoir ce est il je le les ma mais merci mes mon non nous oui pouvez salut voici vous
  buonasera buongiorno ciao grazie ho mio per salve sono vorrei
  aber bitte danke das der die ein eine guten hallo hier ich ja kann konnen mein meine nein sie und wie wir
  bedankt dank goedemiddag goedemorgen graag het hoi ik kunt mijn nee`;

export const OPENERS: ReadonlySet<string> = new Set(`${ENGLISH} ${OTHERS}`.split(/\s+/));
