import { describe, expect, test } from 'vitest';
import { mentions } from '../../src/base/words/mentions';

function check(behaviour: string, cases: [text: string, value: string, found: boolean][]): void {
  describe(behaviour, () => {
    test.each(cases)('%j mentions %j: %s', (text, value, found) => {
      expect(mentions(text, value)).toBe(found);
    });
  });
}

check('whole words and numbers count', [
  ['You get $84.50.', '84.5', true],
  ['You get 84.5', '$84.50', true],
  ['It is **1,084.00** USD', '1084', true],
  ['Add 2.50GB', '2.5', true],
  ['Order 1042', '4', false],
  ['It is 12.5', '12', false],
  ['It is 120', '12', false],
  ['It is 1,200', '200', false],
  ['On 4G', '4', false],
  ['Zip 2134', '02134', false],
  ['It is 5', '-5', false],
  ['It is -$5', '-5', true],
  ['Pass p-5531.', 'P-5531', true],
  ['It is Out for\ndelivery', 'out for delivery', true],
  ['That is refundable', 'refund', false],
  ['退款是84.50元', '退款', true],
  ['退款是84元', '84', true],
  ['Das macht 1.084,50 €', '1084.5', true],
  ['It is 1 084.50', '1084.5', true],
  ['USD7.00 for 5kg at 3:00PM', '7 for 5 kg at 3:00 PM', true],
  ['It is $.5', '5', false],
  ['$50 off', '50%', false],
  ['50 percent off', '50%', true],
  ['Sizes 8,10,12', '10', true],
  ['Done ✅', '✅', true],
]);

check('a long number or code is the same with or without its spaces and hyphens', [
  ['Charge 5105-1051-0510-5100 today', '5105 1051 0510 5100', true],
  ['Card: 378282246310005.', '3782 822463 10005', true],
  ['Call (415) 555-0132 after six', '4155550132', true],
  ['Ring +44 20 7946 0321.', '+442079460321', true],
  ['Dial 1-800-555-0144', '800 555 0144', true],
  ['IBAN: NL91 ABNA 0417 1643 00.', 'NL91ABNA0417164300', true],
  ['IBAN nl91abna0417164300', 'NL91 ABNA 0417 1643 00', true],
  ['Your key is K7Q2-ZZ9P-LM4X', 'K7Q2ZZ9PLM4X', true],
  ['Card 5105 1051 0510 5100', '510510510510', false],
  ['Card 5105 1051 0510 5100', '0510', false],
  ['It ends in **** **** **** 5100', '5100', true],
  ['Card 5105 1051 0510 5100 11/29', '5105105105105100', true],
  ['Account 9 5105 1051 0510 5100', '5105105105105100', false],
  ['Ref 551051051051051009', '5105105105105100', false],
  ['Your number is 123-45-6789', '6789', false],
  ['Number 1234 5678 9012', '1234 5678', false],
  ['We welcome 10 guests', 'WELCOME10', false],
  ['Ship #W4219264 to 144 Elm Road', '#W4219264 to', true],
  ['Seats 14 15 are free', '1415', false],
  ['Orders 7731 7732 have shipped', '7732', true],
]);

check('an amount of money needs its own currency, or none', [
  ['That is 35 euros in all', '€35', true],
  ['That is EUR 35.00', '35 euros', true],
  ['That is 35 USD', '€35', false],
  ['You pay US$35', '35 dollars', true],
  ['You pay CA$35', '35 USD', false],
  ['You save 35%', '$35', false],
  ['Allow 35 working days', '$35', false],
  ['A 35-minute wait', '£35', false],
  ['It is 35 a month', '£35', true],
  ['It is ¥3,500', '3500 yen', true],
  ['It is 35 kg, and costs £35.', '£35', true],
  ['It is ₹35', '35', true],
  ['Es kostet 35,00 €.', '$35', false],
  ['Thirty-five pounds, please', '£35', true],
  ['The price is 35. Days vary.', '$35', true],
]);

check('no part of a time, a date, a grouped number or an address is a value', [
  ['Boarding is at 18:20.', '18', false],
  ['Due 2028-03-14', '14', false],
  ['Due 14/03/2028', '2028', false],
  ['Write to kim.lee@shop.org.', 'lee', false],
  ['Write to kim.lee@shop.org.', 'lee@shop.org', false],
  ['Write to <Kim.Lee@shop.org>.', 'kim.lee@shop.org', true],
  ['You have 12 300 miles', '300', false],
  ['Pick 3, 14, or 20.', '14', true],
]);

check('"non-", + and # are parts of a word', [
  ['It is Non‑Smoking', 'smoking', false],
  ['It is non-smoking', 'non-smoking', true],
  ['One is non-stop, and one has a stop', 'stop', true],
  ['We teach C and Java', 'C#', false],
  ['We teach C++.', 'c++', true],
  ['Your type is **B+**', 'B+', true],
  ['Your type is B-', 'B+', false],
]);

check("a script's particles and lack of spaces hide no word", [
  ['쿠폰을 드립니다', '쿠폰', true],
  ['수수료는 3000원입니다', '3000', true],
  ['교환이 불가능합니다', '가능', false],
  ['يمكنك استخدام القسيمة', 'قسيمة', true],
  ['קיבלת את ההנחה', 'הנחה', true],
  ['ທ່ານໄດ້ຮັບສ່ວນຫຼຸດແລ້ວ', 'ສ່ວນຫຼຸດ', true],
  ['អ្នកទទួលបានការបញ្ចុះតម្លៃហើយ', 'បញ្ចុះតម្លៃ', true],
]);

check('invisible characters and emphasis split nothing', [
  ['Use dis\u00adcount SPR\u2060ING5', 'discount spring5', true],
  ['Have a **cou**pon', 'coupon', true],
  ['Have a _coupon_!', 'coupon', true],
  ['Use WIN*TER*25', 'WINTER25', true],
]);

check('dates are compared as dates', [
  ['Due March 14th, 2028.', '2028-03-14', true],
  ['Due on the 14th of March 2028', '2028-03-14', true],
  ['Fällig am 14.3.2028.', '2028-03-14', true],
  ['Due 2028-03-14T09:00:00Z', '14 March', true],
  ['Due Tue, 14 Mar. 2028', 'March 14, 2028', true],
  ['Due 14 March 2029', '2028-03-14', false],
  ['Due 14 March', '2028-03-14', false],
  ['Due 03.04.2028', '2028-03-04', false],
  ['Due 03/04/2028', '2028-03-04', true],
  ['Due 03/04/2028', '04/03/2028', false],
  ['Plan 3 may suit you', '3 May', false],
  ['The total is 12. May I go on?', '12', true],
  ['Due Sept. 3, 2028', '2028-09-03', true],
]);

check('times are compared as times', [
  ['Open from 7:05 a.m.', '07:05', true],
  ['Open until 7:05 P.M.', '07:05', false],
  ['Open until 19:00.', '7pm', true],
  ['It leaves at 12:15 am', '00:15', true],
  ['It leaves at 12:15 pm', '00:15', false],
  ['Come from 4:45 to 5:30 pm', '16:45', true],
  ['Open 9:30-5:30pm', '17:30', true],
]);

check('a number is the same in any format, script or words', [
  ["Total CHF 12'300.50", '12300.5', true],
  ['Total ₹12,34,500.00', '1234500', true],
  ['Total 1\u202f234\u202f500,75 €', '1234500.75', true],
  ['The change is (-12)', '-12', true],
  ['The change is €-12', '-12', true],
  ['Allow 8-12 days', '-12', false],
  ['Gate B-12', '-12', false],
  ['You have two hundred and forty points', '240', true],
  ['You have forty-two points', '40', false],
  ['One moment, please. Which one?', '1', false],
  ['You have one bag', '1', true],
  ['कुल ४५० रुपये', '450', true],
  ['ราคา ๑๒๐ บาท', '120', true],
]);

check('case is folded', [
  ['HAUPTSTRASSE 4', 'Hauptstraße', true],
  ['Siparişiniz iade edildi', 'İADE', true],
]);

test.each(['1.', '111 ', '1,', '*a', '_', 'a.', 'one ', '1-'])(
  'a long row of %j is read to its end',
  (piece) => {
    expect(mentions(`${piece.repeat(60_000)} W12`, 'W12')).toBe(true);
  },
);

check('a long number ends where its grouping does', [
  ['Ring 303-555-0142 24 hours a day', '3035550142', true],
  ['Ring 0303 555 0142 24 hours a day', '03035550142', true],
  ['Lines 303-555-0142 303-555-0143', '303-555-0143', true],
  ['Card 5555-4444-3333-1111 737', '5555444433331111', true],
  ['Card 5555 4444 3333 1111', '555544443333', false],
]);

check('the ends of a range share what is said of one', [
  ['We come between 1 and 3 pm', '13:00', true],
  ['We come 8-10 am', '8 pm', false],
  ['Closed July 3-6, 2031', '2031-07-03', true],
  ['Closed July 3-6, 2031', '2031-07-06', true],
  ['Closed July 3-6, 2031', '2032-07-03', false],
  ['Closed 3–6 July', 'July 3', true],
  ['Options 3-6 may suit you', 'May 3', false],
  ['Save 20-25% today', '20%', true],
  ['It takes 2 to 4 working days', '$2', false],
  ['It takes 2 to 4 working days', '2', true],
  ['Expect €70-80', '£80', false],
  ['Expect €70-80', '€80', true],
]);

check('signs, units and parts in other spellings', [
  ['Balance: -US$8.00', '-8', true],
  ['Balance: -EUR 8', '-8', true],
  ['It weighs 2,5 kg', '5', false],
  ['Valid until 11/2031', '11', false],
  ['Due July 3rd of 2031', '2031-07-03', true],
  ['Up to 40 lbs', '£40', false],
]);
