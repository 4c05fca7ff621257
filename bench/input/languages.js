// The vocabulary of the generated text. Beyond the listed words, new ones are built from syllables.
const words = (text) => text.trim().split(/\s+/);
const phrases = (text) => text.trim().split(/,\s+/);

export const english = {
  space: " ",
  stops: [".", ".", ".", ".", "!", "...", "?", "!!"],
  functionWords: words(`the I and a to it of is this in for my that but with was have you not are
    they as on so these them be at or just if very all it's from had can has when than more will
    don't we an no out other some me about only because up too were I've I'm after didn’t which`),
  contentWords: words(`like good great taste coffee flavor product love tea one food would get
    really much time use little buy price best tried find make well dog eat try better even chocolate
    bag cup sugar water first drink sweet box bought used found free made store order cat mix give
    recommend two day think since way many still favorite bit nice brand treats delicious know hot
    enough add milk never bar every lot snack less healthy years always makes ordered keep pack salt
    without different organic oil fresh perfect chips easy sauce quality stuff small strong whole
    something ingredients enjoy green right grocery shipping local hard natural package morning
    butter cookies dark smell texture bitter cereal rice calories 2 3 12 50 café crème jalapeño naïve`),
  onsets: words("b c d f g h l m n p r s t v w br ch cr fl gr pl sh st th tr"),
  endings: words("a e i o u an ar ed el en er ic in ing on or ow us y"),
  praise: phrases(`highly recommend, tastes great, will buy again, great price, fast shipping,
    hard to find, the whole family loves it, just right, peanut butter, gluten free`),
  complaints: phrases(`waste of money, too sweet, would not recommend, arrived broken,
    not worth the price, threw it away, tastes like cardboard, customer service, past its date`),
};

export const russian = {
  ...english,
  functionWords: words("и в не на я что с но это как а по за все так из у к бы уже только для"),
  contentWords: words(`товар очень вкус кофе чай качество цена доставка хороший упаковка заказ
    спасибо продавец быстро размер запах покупка пришёл деньги отличный`),
  onsets: words("б в г д ж з к л м н п р с т х ч ш ст пр кр"),
  endings: words("а е и о у ы я ов ен ой ал ит ом"),
  praise: phrases("всем советую, быстрая доставка, отличное качество"),
  complaints: phrases("не рекомендую, деньги на ветер, ужасный запах"),
};

export const chinese = {
  space: "",
  stops: ["。", "。", "！", "？"],
  functionWords: words("的 了 很 是 我 也 不 就 都 还 在 和 这 有"),
  contentWords: words("味道 质量 价格 包装 喜欢 东西 快递 不错 咖啡 服务 购买 感觉 便宜 新鲜 满意"),
  onsets: [..."大小高新老好长白红热冷香甜苦家店水茶米面果花"],
  endings: [..."品味色心子头力气度量感客货袋盒装料点口"],
  praise: phrases("值得推荐, 物流很快, 非常好吃"),
  complaints: phrases("浪费钱, 不推荐, 包装破损"),
};
