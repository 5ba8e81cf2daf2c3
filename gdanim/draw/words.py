"""Every word and symbol in a picture, in each language and notation."""

from dataclasses import dataclass

from gdanim.fit.verdict import Verdict


@dataclass(frozen=True)
class Notation:
    parameter: str
    rate: str
    cost: str


NOTATIONS = {"theta": Notation("θ", "α", "J"), "w": Notation("w", "η", "C")}


@dataclass(frozen=True)
class Words:
    outcomes: dict[Verdict, str]
    titles: dict[str, str]  # by the model, or by the setting that a comparison varies
    step: str
    log_step: str
    cost: str
    slope: str
    batch: str
    all_rows: str
    scaled: str
    unscaled: str
    start: str
    replay: str
    critical: str
    critical_scaled: str
    separable: str
    duplicate: str
    off_chart: str
    stopped: str
    best_fit: str
    perfect: str
    sample: str
    actual: str
    predicted: str
    probability: str
    classes: str
    no_boundary: str
    standardised: str
    axes_differ: str
    section: str
    steepest_section: str
    from_minimum: str
    along_section: str
    height: str
    log_height: str
    scaling: str
    hypothesis: str
    cost_function: str
    parameters: str
    update: str
    gradient: str
    own_rule: str
    alt_data: str
    alt_function: str
    alt_run: str
    alt_result: str
    days: str
    comma: str
    space: str  # between sentences
    names: dict[str, str]  # of the named functions, and in the tables of the built-in scenes


ENGLISH = Words(
    outcomes={
        Verdict.CONVERGES: "converges",
        Verdict.OVERSHOOTS: "overshoots but converges",
        Verdict.TOO_SMALL: "too small",
        Verdict.CRAWLS: "crawls",
        Verdict.NOT_THERE_YET: "not there yet",
        Verdict.HOVERS: "hovers",
        Verdict.NEVER_SETTLES: "never settles",
        Verdict.STALLS: "stalls short of a minimum",
        Verdict.NEVER_ARRIVES: "never arrives",
        Verdict.DIVERGES: "diverges",
        Verdict.RUNS_DOWNHILL: "runs off downhill",
        Verdict.LEAVES_DOMAIN: "leaves the domain",
    },
    titles={
        "line": "Fitting a line by gradient descent",
        "features": "Fitting several features by gradient descent",
        "poly": "Fitting a polynomial by gradient descent",
        "logistic": "Logistic regression by gradient descent",
        "curve": "Fitting a curve by gradient descent",
        "function": "Minimising a function by gradient descent",
        "optimizer": "Optimizers compared",
        "scale": "The effect of feature scaling",
        "batch": "The effect of the batch size",
        "momentum": "The effect of momentum",
        "start": "The effect of the starting point",
        "lr": "The effect of the learning rate",
    },
    step="step",
    log_step="step (log scale)",
    cost="cost {}",
    slope="slope",
    batch="batch of {}",
    all_rows="all rows",
    scaled="scaled x",
    unscaled="raw x",
    start="from {}",
    replay="replay",
    critical="On this data, descent diverges above {} = {}",
    critical_scaled="With x standardised, descent diverges above {} = {}",
    separable="The classes are separable: there is no optimum",
    duplicate="Terms are all but duplicates: there is no single optimum",
    off_chart="off the chart",
    stopped="stopped",
    best_fit="dashed: best fit",
    perfect="dashed: a perfect prediction",
    sample="a sample of {} of {} rows",
    actual="actual {}",
    predicted="predicted",
    probability="P({})",
    classes="● {} (arrow's side)  ○ {}",
    no_boundary="no boundary in view",
    standardised="standardised x",
    axes_differ="axis scales differ",
    section="section; path projected",
    steepest_section="section; steps projected, at their true cost",
    from_minimum="distance from the minimum",
    along_section="along the steepest direction",
    height="height: {}",
    log_height="height: {}, log scale",
    scaling="Scaling",
    hypothesis="Hypothesis",
    cost_function="Cost function",
    parameters="Parameters",
    update="Update rule",
    gradient="Gradient",
    own_rule="your own rule",
    alt_data="{title}: {y} against {x}, {rows} rows, {steps} steps.",
    alt_function="{title}: {formula}, {steps} steps.",
    alt_run="{name} ({outcome}): the cost goes from {first} to {last}.",
    alt_result="It ends at {}.",
    days="x: days since 1970",
    comma=", ",
    space=" ",
    names={},
)

JAPANESE = Words(
    outcomes={
        Verdict.CONVERGES: "収束",
        Verdict.OVERSHOOTS: "振動しながら収束",
        Verdict.TOO_SMALL: "小さすぎる",
        Verdict.CRAWLS: "なかなか進まない",
        Verdict.NOT_THERE_YET: "未収束",
        Verdict.HOVERS: "最小点の周りで揺れる",
        Verdict.NEVER_SETTLES: "振動し続ける",
        Verdict.STALLS: "極小でない点で停滞",
        Verdict.NEVER_ARRIVES: "収束しない",
        Verdict.DIVERGES: "発散",
        Verdict.RUNS_DOWNHILL: "下り続ける",
        Verdict.LEAVES_DOMAIN: "定義域の外へ",
    },
    titles={
        "line": "勾配降下法による直線の当てはめ",
        "features": "勾配降下法による重回帰",
        "poly": "勾配降下法による多項式回帰",
        "logistic": "勾配降下法によるロジスティック回帰",
        "curve": "勾配降下法による曲線の当てはめ",
        "function": "勾配降下法による関数の最小化",
        "optimizer": "最適化手法の比較",
        "scale": "特徴量スケーリングの効果",
        "batch": "バッチサイズによる違い",
        "momentum": "モーメンタムによる違い",
        "start": "初期値による違い",
        "lr": "学習率による違い",
    },
    step="ステップ",
    log_step="ステップ（対数目盛）",
    cost="コスト {}",
    slope="傾き",
    batch="バッチサイズ {}",
    all_rows="全データ",
    scaled="標準化あり",
    unscaled="標準化なし",
    start="初期値 {}",
    replay="再生",
    critical="このデータでは、学習率 {} が {} を超えると発散する",
    critical_scaled="標準化した場合、学習率 {} が {} を超えると発散する",
    separable="クラスが線形分離可能なため、最適解は存在しない",
    duplicate="特徴量がほぼ重複しているため、最適解は一意に定まらない",
    off_chart="範囲外",
    stopped="停止",
    best_fit="破線：最適解",
    perfect="破線：予測と実測が一致",
    sample="{1} 行から {0} 行を抽出",
    actual="{}の実測値",
    predicted="予測値",
    probability="P({})",
    classes="● {}（矢印の側） ○ {}",
    no_boundary="決定境界は範囲内にない",
    standardised="x は標準化済み",
    axes_differ="縦横の縮尺は異なる",
    section="断面（経路は射影）",
    steepest_section="断面（点は射影、高さは実際のコスト）",
    from_minimum="最小点からの距離",
    along_section="最も急な方向の位置",
    height="高さ：{}",
    log_height="高さ：{}（対数）",
    scaling="標準化",
    hypothesis="仮説",
    cost_function="コスト関数",
    parameters="パラメータ",
    update="更新式",
    gradient="勾配",
    own_rule="独自の更新式",
    alt_data="{title}。{x}から{y}を予測するモデルを、{rows} 件のデータで {steps} ステップ学習する様子。",
    alt_function="{title}。{formula} の上を {steps} ステップ進む様子。",
    alt_run="「{name}」の場合、コストは {first} から {last} になる（{outcome}）。",
    alt_result="結果は {}。",
    days="x は 1970 年からの日数",
    comma="、",
    space="",
    names={
        "Rosenbrock": "ローゼンブロック関数",
        "Himmelblau": "ヒンメルブラウ関数",
        "Beale": "ビール関数",
        "Booth": "ブース関数",
        "Camel": "スリーハンプキャメル関数",
        "Ravine": "細長い谷",
        "Saddle": "鞍点",
        "Double-well": "二重井戸",
        "size (100 m²)": "広さ（100 m²）",
        "size (m²)": "広さ（m²）",
        "price (10 M¥)": "価格（千万円）",
        "price (M¥)": "価格（百万円）",
        "rooms": "部屋数",
        "hours of study": "勉強時間",
        "hours of sleep": "睡眠時間",
        "result": "結果",
        "pass": "合格",
        "fail": "不合格",
        "time (h)": "時間（h）",
        "concentration": "濃度",
    },
)

LANGUAGES = {"en": ENGLISH, "ja": JAPANESE}
