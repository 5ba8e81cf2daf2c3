const JAPANESE = {
  Figures: "図の一覧",
  "See it as a reader does": "読者の環境で見る",
  "Phone width": "スマホ幅",
  "Dark mode": "ダークモード",
  "Back to saved": "保存した設定に戻す",
  "Choose the columns: x, and the y to predict from it.": "x の列と、そこから予測する y の列を選んでください。",
  "Column x": "x の列",
  "Column y": "y の列",
  "(no other)": "（追加なし）",
  Lesson: "見せたいこと",
  "One descent": "1 回の降下",
  "Learning rates": "学習率の比較",
  "Feature scaling": "スケーリングの効果",
  "Optimizer race": "最適化手法の比較",
  Overfitting: "過学習",
  Model: "モデル",
  "Straight line": "直線",
  Parabola: "2 次曲線",
  "Cubic curve": "3 次曲線",
  "Curve of degree 5": "5 次曲線",
  "Classes, straight boundary": "分類（直線の境界）",
  "Classes, curved boundary": "分類（曲線の境界）",
  "Neural network": "ニューラルネット",
  "Learning rate": "学習率",
  "One rate for all runs": "すべて同じ学習率にする",
  "A number, or small, good or large": "数値、または small、good、large",
  "diverges above {0}": "{0} を超えると発散",
  "{0} of run {1}": "{0}（{1} 本目）",
  "{0}, typed": "{0}（入力欄）",
  Optimizer: "最適化手法",
  Steps: "ステップ数",
  Start: "初期値",
  "Or click on the contours or the bowl.": "等高線や損失の曲線をクリックしても選べます。",
  "To move the start, click on the contours or the bowl.": "初期値を動かすには、等高線か損失の曲線をクリックしてください。",
  "A click on the picture moves this start": "図をクリックすると、この初期値が動きます",
  "A click moves run {0}": "クリックで {0} 本目を動かす",
  Theme: "テーマ",
  Light: "ライト",
  Dark: "ダーク",
  Size: "サイズ",
  "As saved": "保存したサイズ",
  slide: "スライド",
  square: "正方形",
  phone: "スマホ",
  card: "カード",
  Summary: "概要",
  Command: "コマンド",
  Copy: "コピー",
  Copied: "コピーしました",
  "Not copied": "コピーできません",
  "Copy the command": "コマンドをコピー",
  "Copy the TOML": "TOML をコピー",
  failed: "失敗",
  "Watch as a film": "動画として見る",
  Film: "動画",
  Close: "閉じる",
  "Drawing the film…": "動画を描画中…",
  "Drawing…": "描画中…",
  "Drawing the clip…": "アニメーションを描画中…",
  "For a version of its own, publish it with variants {0}.": "専用の図を出すには、variants に {0} を指定します。",
  "The preview has stopped. Run gdanim preview again, and this page will go on.":
    "プレビューが停止しました。gdanim preview をもう一度実行すると、このページで続けられます。",
};

let words = null;

/** An English phrase in the page's language, with the values in place of {0} and {1}. */
export function say(phrase, ...values) {
  return (words?.[phrase] ?? phrase).replace(/\{(\d)\}/g, (_, at) => values[at]);
}

/** Settles the language, once: as the address says, or else Japanese if the figures or the browser are. */
export function speak(figuresLanguage) {
  if (words) return;
  const asked = new URLSearchParams(location.search).get("lang");
  const isJapanese = (asked ? [asked] : [figuresLanguage, navigator.language]).some((code) => code.startsWith("ja"));
  words = isJapanese ? JAPANESE : {};
  document.documentElement.lang = isJapanese ? "ja" : "en";
  const [lang, textContent] = isJapanese ? ["en", "English"] : ["ja", "日本語"];
  Object.assign(document.getElementById("language"), { lang, textContent, href: `?lang=${lang}` });
  for (const root of [document.body, ...[...document.querySelectorAll("template")].map((each) => each.content)]) {
    for (const element of root.querySelectorAll("*")) {
      const texts = [...element.childNodes].filter((node) => node instanceof Text);
      const labels = ["aria-label", "title"].map((name) => element.getAttributeNode(name)).filter(Boolean);
      for (const node of [...texts, ...labels]) node.nodeValue = node.nodeValue.replace(/\S.*\S/, (phrase) => say(phrase));
    }
  }
}
