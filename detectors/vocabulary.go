package detectors

// A hint is what a field name tells about the values around it. A noun names
// what its own value describes (passenger); a trait tells what the record that
// holds it describes (date_of_birth).
type hint uint32

const (
	personNoun hint = 1 << iota
	// surePersonNoun is never a company or a program.
	surePersonNoun
	thingNoun
	nameNoun
	addressNoun
	cardNoun
	birthNoun
	loyaltyNoun
	insuranceNoun
	// harmlessNoun makes a token or key something other than a credential.
	harmlessNoun

	personTrait
	// ageTrait is weaker: pods and caches have an age too.
	ageTrait
	emailTrait
	contactTrait
	thingTrait
	addressTrait
	cardTrait
	bankTrait

	// opaque values are ids, versions and times, whatever they look like.
	opaque
	// shouted names are in capitals, as environment variables are.
	shouted
	// A suffix word leaves the meaning to the words before it: passport_number.
	suffixWord
	// A carrier holds a value that its parent or a namer beside it describes.
	carrier
	namer
	// A wrapper leaves the describing to the field above it: {"user": {"data": …}}.
	wrapper

	nouns  = personTrait - 1
	traits = (opaque - 1) &^ nouns
)

// Words for people. A sure one holds a name when it holds text; the others as
// often hold a company, a login or a line of dialogue.
const (
	surePeople = `passenger traveler traveller guest patient applicant cardholder accountholder employee student
		spouse guardian insured policyholder subscriber practitioner physician doctor nurse attendee candidate
		emergencycontact nextofkin mother father signatory witness pax person`
	likelyPeople = `customer user author committer pusher owner contact member recipient sender buyer holder people
		assignee reporter reviewer manager organizer participant payer payee beneficiary borrower driver
		creator requester client tenant profile individual staff lead billing shipping billingdetails
		billto shipto cust createdby updatedby signedby approvedby attn attention dependent resident teacher`
)

// vocabulary lists names as label.fields does.
var vocabulary = map[hint]string{
	personNoun:     surePeople + " " + likelyPeople + " billingaddress shippingaddress 고객 회원 사용자 환자 승객 직원",
	surePersonNoun: surePeople,
	insuranceNoun:  `insurance coverage healthplan`,
	thingNoun: `product item repository repositories repo company companies organization organisation org business merchant vendor supplier
		store shop hotel restaurant airline carrier airport city country place venue brand team group project app
		application service package plan file folder label tag category channel event job step workflow branch
		bank school department tool model metadata container role license source publisher 상품 회사`,
	nameNoun:    `name`,
	addressNoun: `address addresses addr 주소`,
	cardNoun:    `card creditcard debitcard cc paymentmethod carddetails 카드`,
	birthNoun:   `dob dateofbirth birthdate birthday birth`,
	loyaltyNoun: `loyalty loyaltyaccount loyaltyprogram loyaltyprogramme loyaltyprogrammeaccount frequentflyer`,
	harmlessNoun: `page paging pagination pageinfo next prev previous continuation continue cursor sync skip delta
		forward backward start starting end resume scroll marker offset seek after before change version lock
		idempotency idempotence request dedup deduplication cancellation correlation tracking attribution
		public publishable pub site partition sort primary foreign cache routing object row lookup gpg kms
		design eos bos pad unk mask stop base quote input output search query result departure booking property`,

	personTrait: `dob dateofbirth birthdate birthday bornon gender sex ssn passport nationality firstname lastname
		givenname familyname surname maritalstatus jobtitle occupation mrn hiredate dateofhire ^birth birthdt
		geburtsdatum vorname nachname prenom apellido 생년월일 성별 나이 주민 주민등록 국적 직급 직위`,
	ageTrait:     `^age`,
	bankTrait:    `routing sortcode bsb ifsc bankcode`,
	emailTrait:   `email mail emailaddress 이메일`,
	contactTrait: `phone mobile telephone tel address username 전화 연락처 휴대폰 주소`,
	thingTrait: `price sku productid itemid iata iatacode icaocode website domain industry rating version quantity
		stock brand openinghours cuisine isbn dependencies category latitude slug restarts replicas namespace 가격`,
	addressTrait: `city zip zipcode postalcode postcode`,
	cardTrait:    `cvv cvc last4 lastfour last4digits cardnumber cardholder cardholdername cardid cardtype pan`,

	opaque: `id uuid guid sku upc ean gtin isbn imei iccid order tracking invoice serial version ver build release
		revision timestamp ts ^time at nonce seed hash sha checksum etag cursor offset sequence seq trace span
		transaction txn part model barcode size bytes count total amount section chapter clause oid firmware
		ns nanos micros ms snowflake 바코드 상품코드 주문 운송장 송장 버전`,
	suffixWord: `number no num nr nbr value val str string text raw plain plaintext full formatted encoded b64 base64
		home work primary secondary confirmation confirm header normalized prod production staging dev sandbox 번호`,
	carrier: `^value ^valuestring ^valuedate ^values ^number ^text ^code ^uniqueidentifier ^answer ^formatted ^val
		documentnumber ^home ^work ^data ^값`,
	wrapper: `^data ^date ^attributes ^details ^info`,
	namer:   `^name ^key ^system ^type ^label ^field ^fieldname ^url ^kind ^question ^attribute documenttype idtype ^항목`,
}
