// Sentence templates for the sample. `{a|b}` picks one alternative; `#` is the product's noun.

/** Praise templates, each with one fixed phrase. */
export const praise = {
  clean:
    "{It's|It is|So|Very|Also|And it's} easy to clean{.|.|!|, too.|, which matters.|, even half asleep.|: one rinse and done.|, unlike my old one.}",
  made: "{It's|It is|Very|So|Sturdy, and|Heavy, simple,|Clearly} well made{.|.|!|, down to the last screw.|, and it shows.|; it should last.}",
  flavor:
    "{Such a|A|It has a|Smooth, with a|Lovely,|Dark and sweet, with a} rich flavor{.|.|!|, even with milk.|, never bitter.|, a bit like cocoa.}",
  smell:
    "{It|The bag|The whole kitchen|This|Freshly opened, it} smells wonderful{.|.|!|, honestly.|, and guests ask about it.}",
  heats:
    "{It|This|And it|Even when full, it} heats quickly{.|.|!|, and quietly.|, which helps on work days.|; no waiting around.}",
  hot: "{Coffee|Tea|My drink|Everything|It} stays hot{.|.|!| for hours.| until lunch.| all morning.|, even outdoors.}",
  grind:
    "{A very|Such a|It gives a|Finally, a|Fine or coarse, a} consistent grind{.|.|!|, with no dust.|, whatever the setting.}",
  shipping:
    "{Very|Also,|And|Well packed, and|Thanks for the} fast shipping{.|.|!|, too.|, as usual.}",
  value: "{A|It's a|Overall, a|On sale, it's a|Such a} great value{.|.|!|, I think.|, all told.}",
};

/** Complaint templates, each with one fixed phrase. */
export const complaints = {
  died: "{It|Mine|Ours|Then it|After a month, it|Within weeks, it|One morning, it|Twice now, it has} stopped working{.|.|!|, just like that.|, with no warning.|; it will not switch on.}",
  leak: "{The|But the|Sadly, the|However tight, the|If it tips, the|Be warned: the} lid leaks{.|.|!|, badly.|; my bag was soaked.|, and I have the stains to prove it.}",
  burnt:
    "{It|This|This batch|Black or with milk, it|However I brew it, it} tastes burnt{.|.|!|, like an ashtray.|, and flat.|; we gave up on it.}",
  loud: "{It's|It is|Just|Far|Way} too loud{.|.|!|, especially at six.|; it wakes the house.|, and the dog agrees.}",
  scrub:
    "{It's|It is|Very|So|With all those parts, it's} hard to clean{.|.|!|, frankly.|; grounds get everywhere.|, even with a brush.}",
  service:
    "{I wrote to|I called|No reply from|Still waiting on|Got nowhere with|Don't count on|I gave up on} customer service{.|.|.|!|, twice.|, sadly.}",
  price: "{It's|It is|Just|Sorry,|For me,|All in all,} not worth the money{.|.|.|!|, sadly.}",
  damaged:
    "{It|Mine|The box|My order|This one|The parcel|Again, it} arrived damaged{.|.|!|, with one corner crushed.|; there was no padding.|, and it was a gift.|, dented on one side.}",
};

/** Request templates. */
export const requests = [
  "I wish it came in {a bigger size|a larger size|more sizes}.",
  "Please {offer|add} {more colors|other colors}.",
  "It would be nice to have {a subscription|a monthly subscription}.",
];

/** A product, with its relative sales, its failure rate and the templates that apply to it. */
export interface Product {
  name: string;
  noun: string;
  sales: number;
  failureRate: number;
  praise: (keyof typeof praise)[];
  complaints: (keyof typeof complaints)[];
}

// biome-ignore format: a table
export const products: Product[] = [
  { name: "House Espresso Beans", noun: "coffee", sales: 18, failureRate: 0.07, praise: ["flavor", "flavor", "smell"], complaints: ["burnt"] },
  { name: "Gooseneck Kettle", noun: "kettle", sales: 14, failureRate: 0.11, praise: ["heats", "heats", "made"], complaints: ["died"] },
  { name: "Travel Mug", noun: "mug", sales: 14, failureRate: 0.27, praise: ["hot", "hot", "clean"], complaints: ["leak", "leak", "leak", "scrub"] },
  { name: "Burr Grinder", noun: "grinder", sales: 12, failureRate: 0.17, praise: ["grind", "grind", "made"], complaints: ["loud", "loud", "died"] },
  { name: "Milk Frother", noun: "frother", sales: 9, failureRate: 0.38, praise: ["clean", "heats"], complaints: ["died", "died", "died", "loud"] },
  { name: "French Press", noun: "press", sales: 9, failureRate: 0.12, praise: ["made", "hot", "flavor"], complaints: ["scrub"] },
  { name: "Dark Roast Decaf", noun: "decaf", sales: 7, failureRate: 0.24, praise: ["flavor", "smell"], complaints: ["burnt"] },
  { name: "Ceramic Dripper", noun: "dripper", sales: 6, failureRate: 0.04, praise: ["clean", "made"], complaints: ["price"] },
  { name: "Earl Grey Tin", noun: "tea", sales: 6, failureRate: 0.05, praise: ["smell", "flavor"], complaints: ["price"] },
  { name: "Cold Brew Jar", noun: "jar", sales: 4, failureRate: 0.15, praise: ["clean", "flavor"], complaints: ["leak", "scrub"] },
  { name: "Brewing Scale", noun: "scale", sales: 3, failureRate: 0.14, praise: ["made", "clean"], complaints: ["died"] },
  { name: "Paper Filters", noun: "pack", sales: 2, failureRate: 0.08, praise: ["value"], complaints: ["price"] },
];

/** Neutral first sentences. */
export const openings = [
  "{Bought|Ordered|Got|Picked up} this # {for|as a treat for} {the office|my sister|my dad|our cabin|the studio|myself|a friend}.",
  "{I've|We've} had this # {since|from around} {spring|the holidays|we moved|the sale|last summer}.",
  "{My|Our} {first|second|third} {order|purchase} from {this shop|here|this brand}.",
  "{A friend|My neighbor|A colleague|My barista} {pointed me to|talked me into|swears by} this #.",
  "I {compared|looked at|read about} {a few|several|half a dozen} before {choosing|settling on} this #.",
  "We {make|go through|drink} {two|three|four} cups {a day|before noon|on weekends}, so I {am picky|have opinions|notice things}.",
];

/** Neutral later sentences. */
export const neutralRemarks = [
  "It {looks|is} {just like|a little darker than|a bit smaller than} the {photo|picture|listing}.",
  "It {lives|sits} {on the counter|by the sink|at my desk|next to the toaster}.",
  "I {paid full price|used a coupon|got it in a bundle}, for what that's worth.",
  "I'll {update|edit} this if {anything changes|I change my mind}.",
  "{My partner|The rest of the house|My roommate} {feels the same|has no opinion|agrees}.",
];

/** Titles and closing sentences, indexed by rating minus one. */
// biome-ignore format: a table
export const verdicts = [
  { title: "{Avoid|Awful|Returned it|Never again|Useless|What a letdown|No|Regret it}", close: "{Returning it|Avoid|Never again|I want a refund|Infuriating}." },
  { title: "{Disappointing|Not for me|Meh|Expected more|Frustrating|A pity}", close: "{Disappointing|A shame|I expected more|Frustrating}." },
  { title: "{It's okay|Mixed|Fine, mostly|So-so|Average|On the fence}", close: "{It'll do|It's okay|I'm torn|Average, overall}." },
  { title: "{Good|Solid|Happy with it|Nice|Pleased|Almost perfect}", close: "{Happy with it|Recommended|Pleased, overall|No regrets}." },
  { title: "{Love it|Excellent|Perfect|My favorite|A keeper|Superb|Delighted|The best}", close: "{Love it|Recommended|A keeper|Delighted|Thank you}{.|!}" },
];
