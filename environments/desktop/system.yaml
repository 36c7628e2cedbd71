packages:
  xvfb: /usr/bin/Xvfb
  jwm: /usr/bin/jwm
  gnumeric: /usr/bin/gnumeric
  mousepad: /usr/bin/mousepad
  pcmanfm: /usr/bin/pcmanfm
  libfm-modules: $LIBRARIES/libfm/modules/vfs-search.so
  mtpaint: /usr/bin/mtpaint
  evince: /usr/bin/evince
  dbus-daemon: /usr/bin/dbus-daemon
  libfaketime: $LIBRARIES/faketime/libfaketimeMT.so.1
  libatk-adaptor: $LIBRARIES/gtk-2.0/modules/libatk-bridge.so
  libgail-common: $LIBRARIES/gtk-2.0/modules/libgail.so
  gtk2-engines: /usr/share/themes/Clearlooks/gtk-2.0/gtkrc
  adwaita-icon-theme: /usr/share/icons/Adwaita/index.theme
  tango-icon-theme: /usr/share/icons/Tango/index.theme
  fonts-dejavu-core: /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf

layout:
  # No other program is there to be run: no terminal, no interpreter but the shell that X and JWM need.
  readable: [
    /usr/bin/sh, /usr/bin/Xvfb, /usr/bin/xkbcomp, /usr/bin/jwm, /usr/bin/dbus-daemon,
    /usr/bin/gnumeric, /usr/bin/mousepad, /usr/bin/pcmanfm, /usr/bin/mtpaint, /usr/bin/evince,
    $LIBRARIES, /usr/lib64, /usr/lib/ld-linux-*, /usr/lib/locale/C.utf8, /usr/lib/gnumeric, /usr/lib/goffice,
    /usr/lib/libspreadsheet-*, /usr/lib/libgoffice-*, /etc/ld.so.cache,
    /usr/share/X11, /usr/share/fonts/truetype/dejavu, /var/cache/fontconfig, /usr/share/mime, /usr/share/pixmaps,
    /usr/share/icons/Adwaita, /usr/share/icons/Tango, /usr/share/icons/hicolor, /usr/share/themes/Clearlooks,
    /usr/share/glib-2.0/schemas, /usr/share/gnumeric, /usr/share/goffice, /usr/share/evince, /usr/share/libfm,
    /usr/share/pcmanfm, /usr/share/gtksourceview-4, /usr/share/poppler,
  ]
  writable: {/home/user: 64, /tmp: 64, /run: 32, /etc: 1, /dev/shm: 16}
  variables:
    DISPLAY: ":0"
    LD_PRELOAD: $LIBRARIES/faketime/libfaketimeMT.so.1
    FAKETIME_TIMESTAMP_FILE: /run/clock
    FAKETIME_NO_CACHE: "1"
    NO_FAKE_STAT: "1"
    XDG_CONFIG_HOME: /run/config
    XDG_DATA_HOME: /run/data
    XDG_CACHE_HOME: /run/cache
    XDG_RUNTIME_DIR: /run
    GTK2_RC_FILES: /run/config/gtkrc
    GSETTINGS_BACKEND: keyfile
    GIO_USE_VFS: local
    GIO_USE_VOLUME_MONITOR: unix
    GDK_GL: disable
    GTK_OVERLAY_SCROLLING: "0"
    GTK_CSD: "0"
    DBUS_SESSION_BUS_ADDRESS: "disabled:"
    NO_AT_BRIDGE: "1"

accessible:
  NO_AT_BRIDGE: "0"
  AT_SPI_BUS_ADDRESS: unix:path=/run/bus
  GTK_MODULES: gail:atk-bridge

start: |
  [ -z "$AT_SPI_BUS_ADDRESS" ] || dbus-daemon --config-file=/etc/bus.conf &
  Xvfb :0 -screen 0 "$1" -dpi 96 -fbdir /run -displayfd 1 -nolisten tcp -nocursor -noreset -dumbSched -s 0 -r \
    -extension GLX | { read _; jwm -f /etc/jwmrc; }

files:
  /etc:
    passwd: "user:x:1000:1000:User:/home/user:/bin/false\n"
    group: "user:x:1000:\n"
    machine-id: "00000000000000000000000000000001\n"
    bus.conf: |
      <busconfig>
        <listen>unix:path=/run/bus</listen>
        <auth>EXTERNAL</auth>
        <policy context="default">
          <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
        </policy>
      </busconfig>
    fonts/fonts.conf: |
      <fontconfig>
        <dir>/usr/share/fonts/truetype/dejavu</dir>
        <cachedir>/var/cache/fontconfig</cachedir>
        <cachedir>/run/cache/fonts</cachedir>
        <alias binding="same"><family>Monospace</family><prefer><family>DejaVu Sans Mono</family></prefer></alias>
        <match><edit name="family" mode="append_last"><string>DejaVu Sans</string></edit></match>
        <match target="font"><edit name="hintstyle"><const>hintslight</const></edit></match>
      </fontconfig>
    jwmrc: |
      <JWM>
        <IconPath>/usr/share/icons/Tango/32x32/apps</IconPath>
        <IconPath>/usr/share/icons/Tango/32x32/mimetypes</IconPath>
        <Tray x="0" y="-1" height="32" autohide="off">
          <TrayButton label="Files" icon="system-file-manager.png">exec:pcmanfm -n /home/user</TrayButton>
          <TrayButton label="Sheets" icon="x-office-spreadsheet.png">exec:gnumeric --no-splash</TrayButton>
          <TrayButton label="Text" icon="accessories-text-editor.png">exec:mousepad</TrayButton>
          <TrayButton label="Images" icon="image-x-generic.png">exec:mtpaint</TrayButton>
          <TrayButton label="PDF" icon="x-office-document.png">exec:evince</TrayButton>
          <Spacer width="16"/>
          <TaskList maxwidth="170"/>
        </Tray>
        <Group><Type>normal</Type><Class>^(Gnumeric|Evince|Org.xfce.mousepad|Mousepad)$</Class><Option>maximized</Option></Group>
        <Group><Class>Mtpaint</Class><Option>icon:image-x-generic.png</Option></Group>
        <Group><Option>centered</Option><Option>noturgent</Option></Group>
        <WindowStyle>
          <Font>Sans-10:bold</Font><Width>2</Width><Height>22</Height><Corner>0</Corner>
          <Foreground>#dde1e6</Foreground><Background>#6b7480</Background>
          <Active><Foreground>white</Foreground><Background>#33608f</Background></Active>
        </WindowStyle>
        <TrayStyle decorations="motif">
          <Font>Sans-9</Font><Foreground>white</Foreground><Background>#2c333b</Background>
        </TrayStyle>
        <TaskListStyle list="all">
          <Font>Sans-9</Font><Foreground>white</Foreground><Background>#454e59</Background>
          <Active><Foreground>white</Foreground><Background>#33608f</Background></Active>
        </TaskListStyle>
        <MenuStyle><Font>Sans-10</Font></MenuStyle>
        <PopupStyle enabled="false"/>
        <Desktops width="1" height="1"><Background type="solid">#4d7089</Background></Desktops>
        <FocusModel>click</FocusModel>
        <MoveMode coordinates="off">opaque</MoveMode>
        <ResizeMode coordinates="off">opaque</ResizeMode>
        <Key mask="A" key="Tab">nextstacked</Key>
        <Key mask="A" key="F4">close</Key>
        <Key key="Up">up</Key><Key key="Down">down</Key><Key key="Left">left</Key><Key key="Right">right</Key>
        <Key key="Return">select</Key><Key key="Escape">escape</Key>
        <Mouse context="title" button="1">move</Mouse>
        <Mouse context="title" button="11">maximize</Mouse>
        <Mouse context="border" button="1">resize</Mouse>
        <Mouse context="close" button="-1">close</Mouse>
        <Mouse context="maximize" button="-1">maximize</Mouse>
        <Mouse context="minimize" button="-1">minimize</Mouse>
      </JWM>
  /home/user:
    .mtpaint: |
      window_x = 0
      window_y = 0
      window_w = 1276
      window_h = 662
      toolbar3 = 0
  /run:
    config/gtkrc: |
      include "/usr/share/themes/Clearlooks/gtk-2.0/gtkrc"
      gtk-icon-theme-name = "Tango"
      gtk-font-name = "DejaVu Sans 10"
      gtk-cursor-blink = 0
      gtk-enable-animations = 0
    config/gtk-3.0/settings.ini: |
      [Settings]
      gtk-font-name = DejaVu Sans 10
      gtk-cursor-blink = false
      gtk-enable-animations = false
      gtk-recent-files-enabled = false
    config/glib-2.0/settings/keyfile: |
      [org/gnome/gnumeric/core/gui/editing]
      autocomplete=false
      function-name-tooltips=false
      function-argument-tooltips=false

      [org/gnome/gnumeric/core/gui/toolbars]
      object-visible=false

      [org/xfce/mousepad/preferences/file]
      session-restore='never'

      [org/xfce/mousepad/preferences/view]
      show-line-numbers=true
      word-wrap=true
      use-default-monospace-font=false
      font-name='DejaVu Sans Mono 11'

      [org/gtk/settings/file-chooser]
      sort-directories-first=true

      [org/gnome/evince/default]
      show-sidebar=false
      sizing-mode='automatic'
    config/libfm/libfm.conf: |
      [config]
      single_click=0
      use_trash=0
      confirm_del=1
      thumbnail_local=1

      [ui]
      show_thumbnail=0

      [places]
      places_home=1
      places_desktop=0
      places_trash=0
      places_applications=0
      places_unmounted=0
    config/pcmanfm/default/pcmanfm.conf: |
      [ui]
      win_width=1276
      win_height=662
      maximized=1
      view_mode=list
      columns=name:480;desc:300;size;
      sort=name;ascending;
      side_pane_mode=places
      splitter_pos=180
    data/applications/text.desktop: |
      [Desktop Entry]
      Type=Application
      Name=Text editor
      Exec=mousepad %F
    data/applications/pdf.desktop: |
      [Desktop Entry]
      Type=Application
      Name=PDF viewer
      Exec=evince %f
    data/applications/images.desktop: |
      [Desktop Entry]
      Type=Application
      Name=Image editor
      Exec=mtpaint %f
    data/applications/sheets.desktop: |
      [Desktop Entry]
      Type=Application
      Name=Spreadsheet
      Exec=gnumeric --no-splash %F
    data/applications/mimeinfo.cache: |
      [MIME Cache]
      text/plain=text.desktop;
      application/pdf=pdf.desktop;
      image/png=images.desktop;
      image/jpeg=images.desktop;
      application/vnd.openxmlformats-officedocument.spreadsheetml.sheet=sheets.desktop;
