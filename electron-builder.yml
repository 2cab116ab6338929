appId: dash.tandem.desktop
copyright: Copyright © The Tandem Dash authors
artifactName: ${name}-${version}-${os}-${arch}.${ext}
icon: resources/icons/app.png
publish: null
electronLanguages: [en, en-US]

# Both native modules use Node-API and bring their binaries, so there is nothing to compile for Electron.
npmRebuild: false
asarUnpack: ["node_modules/{better-sqlite3,keytar}/**"]
files:
  - out/{main,preload,renderer}/**
  - "!out/main/cli.js"
  - "!out/*/.vite"
  # Of the modules, only the code and this system's binary. Node 20's SQLite and what builds it stay out.
  - "!node_modules/!(better-sqlite3|keytar){,/**}"
  - "!node_modules/*/{build,deps,node_modules,script,src}{,/**}"
  - "!node_modules/*/prebuilds/!(${platform}-${arch}|${platform}-${arch}.node){,/**}"
extraResources: [LICENSE, THIRD-PARTY-NOTICES.md]

# The app holds API keys, so no other code may borrow its signature and with it its place in the keychain.
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

mac:
  target: dmg
  category: public.app-category.developer-tools
  # electron-builder's own entitlements would let the signed app load anyone's libraries.
  entitlements: resources/entitlements.mac.plist
  entitlementsInherit: resources/entitlements.mac.plist
  extendInfo:
    NSLocalNetworkUsageDescription: Tandem Dash relays requests to the engines on your network.

win:
  target: nsis

linux:
  target: [AppImage, deb]
  # `tandem-dash` is the headless command, which may be installed beside it.
  executableName: tandem-dash-desktop
  category: Development
  maintainer: The Tandem Dash authors
  synopsis: One address for local engines and cloud APIs
  syncDesktopName: true

# Desktops find a window's launcher, and so its icon, by this name.
extraMetadata:
  desktopName: dash.tandem.desktop

deb:
  # electron-builder's list, with the two libraries that Electron needs and it lacks.
  depends:
    - libasound2t64 | libasound2
    - libatspi2.0-0
    - libgbm1
    - libgtk-3-0
    - libnotify4
    - libnss3
    - libsecret-1-0
    - libuuid1
    - libxss1
    - libxtst6
    - xdg-utils

# The default AppImage needs libfuse2, which distributions no longer install, and its launcher turns the sandbox off.
toolsets:
  appimage: 1.0.3
